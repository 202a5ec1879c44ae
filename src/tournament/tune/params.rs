//! The parameters that the user asks for, completed from the options that the engine lists.

use super::spsa::Param;
use crate::tournament::player::ListedOption;

/// Whatever is `None` comes from the engine, or from the range.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct ParamRequest {
    pub(crate) name: String,
    pub(crate) start: Option<f64>,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) step: Option<f64>,
    pub(crate) rate: Option<f64>,
}

/// A step is this share of the range, unless it is given.
const STEP_SHARE: f64 = 1.0 / 6.0;

impl ParamRequest {
    /// `set` has the options that the engine was given, which come before its own defaults.
    pub(super) fn resolve(
        &self,
        listed: &[ListedOption],
        set: &[(String, String)],
    ) -> Result<Param, String> {
        let option =
            ListedOption::find(listed, &self.name).map_err(|it| format!("the engine {it}"))?;
        let is_whole = match option.type_name() {
            "spin" => true,
            "string" => false,
            _ => return Err("only an option of type spin or string can be tuned".into()),
        };
        let number = |given: Option<f64>, key, own| {
            given
                .or(option.number(key))
                .ok_or(format!("the engine lists no {key}, so give {own}=N"))
        };
        let (min, max) = (number(self.min, "min", "min")?, number(self.max, "max", "max")?);
        let set = set.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.name));
        let start = number(
            self.start.or(set.and_then(|(_, value)| value.parse().ok())),
            "default",
            "start",
        )?;
        let usual_step = (STEP_SHARE * (max - min)).max(if is_whole { 0.5 } else { 0.0 });
        let (name, step) = (option.name.clone(), self.step.unwrap_or(usual_step));
        let param = Param { name, start, min, max, step, rate: self.rate, is_whole };
        let range = option.range();
        if !(range.contains(&min) && range.contains(&max)) {
            return Err(format!("the engine takes only {} to {}", range.start(), range.end()));
        }
        param.check().map(|()| param)
    }
}

impl Param {
    pub(super) fn check(&self) -> Result<(), String> {
        let Self { start, min, max, step, .. } = *self;
        if !(min < max && (min..=max).contains(&start)) {
            Err(format!("expected min < max with start between, not {min}, {max} and {start}"))
        } else if self.is_whole && (min.fract() != 0.0 || max.fract() != 0.0) {
            Err("min and max must be whole numbers, as the option is".into())
        } else if !(step >= 1e-9 && step <= max - min) {
            Err(format!("step must be above 0 and at most {}", max - min))
        } else if self.rate.is_some_and(|rate| !(rate > 0.0 && rate <= 1.0)) {
            Err("rate must be above 0 and at most 1".into())
        } else {
            Ok(())
        }
    }
}
