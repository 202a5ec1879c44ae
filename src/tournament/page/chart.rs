//! Lines or bars on two axes, drawn as SVG.

use askama::Template;

/// The plot's edges, in a picture of 400 by 220.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 388.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 182.0;

/// As many as `report.css` has.
pub(super) const COLORS: usize = 8;

/// More points than this would not show.
const MAX_POINTS: usize = 400;

pub(crate) type Points = Vec<(f64, f64)>;

/// Round numbers that span some values.
struct Axis {
    first: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone, least_step: f64) -> Self {
        let low = values.clone().reduce(f64::min).unwrap_or_default();
        let high = values.reduce(f64::max).unwrap_or_default();
        let rough = if high > low { (high - low) / 6.0 } else { 1.0 }.max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            power * [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= rough).unwrap_or(10.0);
        let first = (low / step).floor() * step;
        Self { first, step, steps: ((high - first) / step).ceil().clamp(1.0, 10.0) as u32 }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let share = (value - self.first) / (self.step * f64::from(self.steps));
        (10.0 * (from + share * (to - from))).round() / 10.0
    }

    fn ticks(&self, from: f64, to: f64) -> Vec<Label> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let values = (0..=self.steps).map(|step| self.first + f64::from(step) * self.step);
        values
            .map(|it| Label { at: self.place(it, from, to), text: format!("{it:.decimals$}") })
            .collect()
    }
}

struct Label {
    at: f64,
    text: String,
}

struct Shape {
    color: usize,
    path: String,
}

#[derive(Template)]
#[template(path = "chart.html")]
pub(crate) struct Chart {
    description: String,
    x_name: &'static str,
    x_ticks: Vec<Label>,
    y_ticks: Vec<Label>,
    /// Dashed levels.
    levels: Vec<Label>,
    /// `line` or `bars`.
    style: &'static str,
    shapes: Vec<Shape>,
}

/// What a chart is to show. The x values are whole numbers.
pub(crate) struct Plot<'a> {
    /// For those who cannot see it.
    pub(crate) description: &'a str,
    pub(crate) x_name: &'static str,
    /// Each with the number of its colour.
    pub(crate) series: Vec<(usize, Points)>,
    pub(crate) levels: &'a [(&'a str, f64)],
}

impl Plot<'_> {
    pub(crate) fn lines(&self) -> Chart {
        self.draw("line", 0.0, |points, place| {
            let stride = points.len().div_ceil(MAX_POINTS).max(1);
            let shown =
                points.iter().step_by(stride).chain(points.last()).map(|&point| place(point));
            let shown: Vec<_> = shown.map(|(x, y)| format!("{x} {y}")).collect();
            format!("M{}", shown.join("L"))
        })
    }

    /// The y values are counts.
    pub(crate) fn bars(&self, width: f64) -> Chart {
        self.draw("bars", 1.0, |points, place| {
            let bar = |&(x, y): &(f64, f64)| {
                let (left, top) = place((x - 0.45 * width, y));
                let (right, bottom) = place((x + 0.45 * width, 0.0));
                format!("M{left} {top}H{right}V{bottom}H{left}Z")
            };
            points.iter().map(bar).collect()
        })
    }

    fn draw(
        &self,
        style: &'static str,
        least_y_step: f64,
        path: impl Fn(&Points, &dyn Fn((f64, f64)) -> (f64, f64)) -> String,
    ) -> Chart {
        let points = self.series.iter().flat_map(|(_, points)| points);
        let x = Axis::over(points.clone().map(|point| point.0), 1.0);
        let levels = self.levels.iter().map(|level| level.1);
        let y = Axis::over(points.map(|point| point.1).chain(levels), least_y_step);
        let place =
            |point: (f64, f64)| (x.place(point.0, LEFT, RIGHT), y.place(point.1, BOTTOM, TOP));
        let drawn = self.series.iter().filter(|(_, points)| !points.is_empty());
        let level = |&(text, value): &(&str, f64)| Label {
            at: y.place(value, BOTTOM, TOP),
            text: text.into(),
        };
        Chart {
            description: self.description.into(),
            x_name: self.x_name,
            x_ticks: x.ticks(LEFT, RIGHT),
            y_ticks: y.ticks(BOTTOM, TOP),
            levels: self.levels.iter().map(level).collect(),
            style,
            shapes: drawn
                .map(|(color, points)| Shape { color: color % COLORS, path: path(points, &place) })
                .collect(),
        }
    }
}
