//! The page behind `report --html`.

use std::collections::BTreeMap;

use askama::Template;

use super::HtmlTable;
use super::chart::{COLORS, Chart, Plot};
use super::details::{Details, EngineDetails, ScoreDrop};
use crate::jobs::rounded;
use crate::tournament::standings::Standings;
use crate::tournament::{Sprt, Summary};

/// The discs that one bar of the margins spans.
const BAR: i32 = 4;

#[derive(Template)]
#[template(path = "report.html")]
pub(crate) struct ReportPage<'a> {
    title: String,
    summary: &'a Summary,
    /// Each engine's colour and name.
    legend: Vec<(usize, &'a str)>,
    ratings: Vec<RatingBar<'a>>,
    llr: Option<(Sprt, Chart)>,
    margins: Vec<(&'a str, Chart)>,
    times: Chart,
    falls: Vec<(&'a ScoreDrop, Chart)>,
}

struct RatingBar<'a> {
    name: &'a str,
    color: usize,
    /// The interval's lower end, the rating and the upper end, in percent of the width.
    places: [f64; 3],
    text: String,
}

impl<'a> ReportPage<'a> {
    /// It tells such a page from any other file.
    pub(crate) const MARK: &'static str =
        r#"<meta name="application-name" content="Outflank report">"#;

    /// A pool has no `standings`.
    pub(in crate::tournament) fn new(
        summary: &'a Summary,
        details: &'a Details,
        standings: Option<&Standings>,
    ) -> Self {
        let ranked = summary.ranked();
        let legend: Vec<_> =
            (0..COLORS).cycle().zip(ranked.iter().map(|it| it.name.as_str())).collect();
        let known = || {
            legend
                .iter()
                .filter_map(|&(color, name)| Some((color, name, details.engines.get(name)?)))
        };
        let is_duel = ranked.len() == 2;
        // The second of two engines has the first's margins in a mirror.
        let margins = known().take(if is_duel { 1 } else { usize::MAX });
        let times = known().map(|(color, _, own)| {
            let means =
                own.times.iter().map(|(&at, &(sum, count))| (at as f64, 1e3 * sum / count as f64));
            (color, means.collect())
        });
        let (description, levels) = ("Time used by move", &[("", 0.0)]);
        let mut page = Self {
            title: match &legend[..] {
                [(_, first), (_, second)] => format!("{first} against {second}"),
                field => format!("{} engines", field.len()),
            },
            summary,
            ratings: rating_bars(summary),
            llr: standings.filter(|_| is_duel).map(llr_chart),
            margins: margins.map(|(color, name, own)| (name, margin_chart(color, own))).collect(),
            times: Plot { description, x_name: "move", series: times.collect(), levels }.lines(),
            falls: Vec::new(),
            legend,
        };
        page.falls = details.falls.iter().map(|fall| (fall, page.score_chart(fall))).collect();
        page
    }

    /// The colours and names of the engine that fell and of its opponent.
    fn keys<'b>(&self, fall: &'b ScoreDrop) -> [(usize, &'b str); 2] {
        let color = |name| self.legend.iter().find(|key| key.1 == name).map_or(0, |key| key.0);
        let [own, other] = [&*fall.engine, &*fall.opponent].map(color);
        [
            (own, &fall.engine),
            (if other == own { (own + 1) % COLORS } else { other }, &fall.opponent),
        ]
    }

    fn score_chart(&self, fall: &ScoreDrop) -> Chart {
        let colors = self.keys(fall).map(|(color, _)| color);
        let series = colors.into_iter().zip(fall.scores.clone()).collect();
        Plot { description: "Scores by move", x_name: "move", series, levels: &[("", 0.0)] }.lines()
    }
}

fn rating_bars(summary: &Summary) -> Vec<RatingBar<'_>> {
    let ranked = (0..COLORS).cycle().zip(summary.ranked());
    let rated: Vec<_> =
        ranked.filter_map(|(color, it)| Some((color, &it.name, it.elo?, it.elo_error?))).collect();
    let reach = rated.iter().map(|(.., elo, error)| elo.abs() + error).fold(1.0, f64::max);
    let bars = rated.into_iter().map(|(color, name, elo, error)| RatingBar {
        name,
        color,
        places: [elo - error, elo, elo + error]
            .map(|it| (500.0 + 490.0 * it / reach).round() / 10.0),
        text: format!("{:+.0} ±{error:.0}", rounded(elo, 0)),
    });
    bars.collect()
}

fn llr_chart(standings: &Standings) -> (Sprt, Chart) {
    let test = standings.settings.sprt.unwrap_or_default();
    let (lower, upper) = test.bounds();
    let path = standings.weigh(test).filter(|_| !standings.totals.pairings[0].is_void());
    let path = [(0.0, 0.0)].into_iter().chain(path.map(|it| (it.llr_pairs as f64, it.llr)));
    let (series, levels) = (vec![(0, path.collect())], &[("H0", lower), ("H1", upper)]);
    (
        test,
        Plot { description: "The likelihood ratio's path", x_name: "pairs", series, levels }
            .lines(),
    )
}

/// Draws have the middle bar to themselves, and each other bar ends at its own number.
fn margin_chart(color: usize, engine: &EngineDetails) -> Chart {
    let mut bars = BTreeMap::<i32, u64>::new();
    for (&margin, &games) in engine.margins.iter().filter(|(_, games)| **games > 0) {
        *bars.entry(margin.signum() * ((margin.abs() + BAR - 1) / BAR * BAR)).or_default() += games;
    }
    // Empty bars at both ends leave room for the outer ones, and put 0 in the middle.
    let reach = bars.keys().map(|margin| margin.abs()).max().unwrap_or_default() + BAR;
    bars.extend([(-reach, 0), (reach, 0)]);
    let series =
        vec![(color, bars.into_iter().map(|(at, games)| (at.into(), games as f64)).collect())];
    Plot { description: "The spread of margins", x_name: "discs", series, levels: &[] }
        .bars(BAR.into())
}
