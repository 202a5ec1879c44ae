//! The referee's side of Edax's console.
//!
//! The console acknowledges nothing, but ends its prompt's line each time that it has read a
//! command. So the prompt for an empty line shows that all before it have been carried out.

use super::{Answer, Connection, Fault, Greeting, Process, SearchInfo, Turn};
use crate::board::RuleSet;

#[derive(Default)]
pub(super) struct Client {
    /// How many of the game's turns the engine knows; `None` until it has been sent a position.
    told: Option<usize>,
}

impl Client {
    pub(super) async fn greet(&self, engine: &mut Connection<'_>) -> Result<Greeting, Fault> {
        // The engine plays only when asked, and prints its table of results.
        let mut lines = vec!["mode 3".to_owned(), "verbose 1".into()];
        // A level lifts the time limit, so it comes first.
        lines.extend(engine.config.depth.map(|depth| format!("level {depth}")));
        let move_time = engine.config.move_time();
        lines.extend(move_time.map(|time| format!("move-time {:.3}", time.as_secs_f64())));
        lines.push("options".into());
        let mut greeting = Greeting { rules: Some(RuleSet::default()), ..Greeting::default() };
        let listen = |line: &str| match line.trim().split_once(": ") {
            Some(("name", name)) => greeting.name = Some(name.into()),
            Some(("rules", set)) => greeting.rules = set.parse().ok(),
            _ => {}
        };
        catch_up(&mut engine.process, lines, listen).await?;
        Ok(greeting)
    }

    pub(super) async fn new_game(&mut self, _: &mut Connection<'_>) -> Result<(), Fault> {
        self.told = None;
        Ok(())
    }

    /// `setboard` empties Edax's table, so it is avoided. But nothing else resets its clock, which
    /// knows no increment.
    pub(super) async fn update(
        &self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<(), Fault> {
        let clock = turn.own_clock();
        let has_increment = clock.is_some_and(|clock| !clock.increment.is_zero());
        let lines = match self.told.filter(|_| !has_increment) {
            Some(told) => turn.moves_after(told, "ps").collect(),
            None => {
                let time = clock.map(|it| format!("game-time {:.3}", it.remaining.as_secs_f64()));
                time.into_iter().chain([format!("setboard {}", turn.game.position())]).collect()
            }
        };
        catch_up(&mut engine.process, lines, |_| {}).await
    }

    pub(super) async fn ask(
        &mut self,
        engine: &mut Connection<'_>,
        turn: Turn<'_>,
    ) -> Result<Answer, Fault> {
        engine.process.send(&["go"]).await?;
        self.told = Some(turn.game.turns().len() + 1);
        let mut info = SearchInfo::default();
        let answer = |line: &str| {
            if let Some(row) = table_row(line) {
                info = row;
            }
            let (_, word) = line.split_once("Edax plays ")?;
            Some(word.trim().parse().map_err(|_| Fault::not_a_move(line)))
        };
        let played = engine.process.expect(answer).await??;
        Ok(Answer { played, info })
    }
}

/// Sends `lines`, and gives `listen` all that the engine prints until it has carried them out.
async fn catch_up(
    process: &mut Process,
    mut lines: Vec<String>,
    mut listen: impl FnMut(&str),
) -> Result<(), Fault> {
    lines.push(String::new());
    process.send(&lines).await?;
    let mut prompts = lines.len();
    let count = |line: &str| {
        listen(line);
        prompts -= usize::from(line.starts_with('>'));
        (prompts == 0).then_some(())
    };
    process.expect(count).await
}

/// Reads `21@73%  <+04  0:01.250  2911  2328  d3 C3 c4`. The nodes and the speed may be missing.
fn table_row(line: &str) -> Option<SearchInfo> {
    let mut words = line.split_whitespace().peekable();
    let depth = words.next()?.split('@').next()?.parse().ok()?;
    let score = words.next()?.trim_start_matches(['<', '>', '?']);
    let score: i8 = score.parse().ok().filter(|_| score.starts_with(['+', '-']))?;
    words.next().filter(|time| time.contains(':'))?;
    let nodes = words.peek().and_then(|word| word.parse().ok());
    let variation = words.filter_map(|word| word.parse().ok()).collect();
    Some(SearchInfo { score: Some(score.into()), depth: Some(depth), nodes, variation })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_the_table_is_read_and_a_row_of_the_board_is_not() {
        let row =
            table_row("21@73% <-04        0:01.250          2911       2328 d3 ps C3").unwrap();
        let variation = ["d3", "pass", "c3"].map(|name| name.parse().unwrap()).to_vec();
        let (score, depth, nodes) = (Some(-4.0), Some(21), Some(2911));
        assert_eq!(row, SearchInfo { score, depth, nodes, variation });
        assert_eq!(table_row("    6   +01        0:00.000     C3 c4").unwrap().nodes, None);
        assert_eq!(table_row("2 - - - - - - - - 2         0:00.000       2 |  |  |"), None);
    }
}
