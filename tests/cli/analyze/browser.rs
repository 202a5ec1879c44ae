//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. It ends when the first is closed.
const LAUNCH: &str = r#"
    [ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
    exec timeout 300 "${CHROMIUM:-chromium}" --headless --remote-debugging-pipe --disable-gpu \
        --no-first-run --disable-background-networking --disable-component-update --disable-sync \
        --disable-quic "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

/// For what would never happen.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path, width: u32, height: u32) -> Self {
        Self::visit(&format!("file://{}", page.display()), width, height)
    }

    pub fn visit(address: &str, width: u32, height: u32) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args([
            "-c",
            LAUNCH,
            "sh",
            &format!("--user-data-dir={}", profile.path().display()),
        ]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, calls: 0, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.resize(width, height);
        browser.load(address);
        browser
    }

    /// Afresh, even if only the part after `#` differs.
    pub fn load(&mut self, address: &str) {
        for (url, is_blank) in [("about:blank", true), (address, false)] {
            self.call("Page.navigate", json!({"url": url}));
            self.wait_for(&format!(
                "(location.protocol == 'about:') == {is_blank} && document.readyState == 'complete'"
            ));
        }
    }

    /// Fails if the page throws, or if the browser complains, as it would of a forbidden fetch. A
    /// server may refuse bad text.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let sent =
            self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(sent.is_ok() && bytes.pop().is_some(), "Chromium is missing, or has ended");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            let entry = &message["params"]["entry"];
            let is_refusal = entry["text"].as_str().is_some_and(|it| it.contains("status of 400"));
            let is_fault = message["method"] == "Runtime.exceptionThrown"
                || (entry["level"] == "error" && !is_refusal)
                || message["result"]["exceptionDetails"].is_object()
                || message["error"].is_object();
            assert!(!is_fault, "{method}: {message}");
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        self.call("Runtime.evaluate", request)["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let started = Instant::now();
        while self.evaluate(condition) != true {
            assert!(started.elapsed() < PATIENCE, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Until a visible element that `selector` matches holds `text`.
    #[track_caller]
    pub fn wait_for_text(&mut self, selector: &str, text: &str) {
        self.wait_for(&format!(
            "[...document.querySelectorAll({selector:?})]\
             .some(each => each.checkVisibility() && each.innerText.includes({text:?}))"
        ));
    }

    #[track_caller]
    pub fn assert_shows(&mut self, selector: &str, text: &str) {
        assert_eq!(self.texts(selector), [text]);
    }

    /// The discs that the board shows, as the cells of a position.
    pub fn cells(&mut self) -> String {
        let script = "[...document.querySelectorAll('.square')].map(square => \
            square.querySelector('.black') ? 'X' : square.querySelector('.white') ? 'O' : '-').join('')";
        self.evaluate(script).as_str().unwrap().into()
    }

    /// Whether all of it is on the screen, and nothing runs off the screen's side.
    pub fn is_in_view(&mut self, selector: &str) -> bool {
        self.evaluate(&format!(
            "{{ const {{ top, bottom }} = document.querySelector({selector:?}).getBoundingClientRect();
                top >= 0 && bottom <= innerHeight && document.documentElement.scrollWidth <= innerWidth }}"
        )) == true
    }

    /// The visible text of every element that `selector` matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})]\
             .filter(each => each.checkVisibility()).map(each => each.innerText)"
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "code": key}));
        }
    }

    /// With the mouse, so it misses an element that is covered or has no size.
    pub fn click(&mut self, selector: &str) {
        let mut event = self.evaluate(&format!(
            "{{ const target = document.querySelector({selector:?});
                target.scrollIntoView({{ block: 'nearest', inline: 'center' }});
                const {{ x, y, width, height }} = target.getBoundingClientRect();
                ({{ x: x + width / 2, y: y + height / 2, button: 'left', clickCount: 1 }}) }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            event["type"] = kind.into();
            self.call("Input.dispatchMouseEvent", event.clone());
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().ok();
    }
}
