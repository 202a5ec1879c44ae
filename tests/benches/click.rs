//! The time from a click on the live board to a score on every move of the new position, in Chromium.
//!
//! `cargo bench --bench click -- [options of study]`

#[allow(dead_code)]
#[path = "../cli/analyze/browser.rs"]
mod browser;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use browser::Browser;

const CLICKS: usize = 200;

/// So that each click interrupts a deep search.
const PAUSE: Duration = Duration::from_millis(250);

/// From the time of the mouse's event until the frame that holds the scores has been painted.
const STOPWATCH: &str = "
    window.timed = new Promise((done) => addEventListener('click', ({ timeStamp }) => {
        const look = () => document.querySelector('.unscored')
            ? requestAnimationFrame(look)
            : setTimeout(() => done(performance.now() - timeStamp));
        requestAnimationFrame(look);
    }, { once: true })); 0";

fn main() {
    let options = std::env::args().skip(1).filter(|option| option != "--bench");
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.args(["study", "--no-open"]).args(options).stdout(Stdio::piped());
    let mut study = command.spawn().unwrap();
    let address = BufReader::new(study.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut page = Browser::visit(&address, 1280, 720);
    let mut times = Vec::new();
    for turn in 0.. {
        std::thread::sleep(PAUSE);
        let legal = page
            .evaluate("[...document.querySelectorAll('.square:has(.choice)')].map(it => it.id)");
        let legal = legal.as_array().unwrap();
        if times.len() == CLICKS {
            break;
        } else if legal.is_empty() {
            page.press("Home");
            continue;
        }
        page.evaluate(STOPWATCH);
        page.click(&format!("#{}", legal[turn * turn % 97 % legal.len()].as_str().unwrap()));
        times.push(page.evaluate("timed").as_f64().unwrap());
    }
    study.kill().and_then(|()| study.wait()).unwrap();
    times.sort_by(f64::total_cmp);
    let [median, most, worst] = [50, 95, 100].map(|percent| times[(CLICKS - 1) * percent / 100]);
    println!(
        "{CLICKS} clicks: median {median:.0} ms, 95% within {most:.0} ms, worst {worst:.0} ms"
    );
}
