//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3 and answers on 4. It ends when the first is closed.
const LAUNCH: &str = r#"
    [ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
    exec timeout 300 "${CHROMIUM:-chromium}" --headless --remote-debugging-pipe --disable-gpu \
        --no-first-run --disable-background-networking --disable-component-update --disable-sync \
        --disable-quic "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Browser {
    pub fn open(page: &Path, width: u32, height: u32) -> Self {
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
        browser.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        browser.wait_for("location.protocol == 'file:' && document.readyState == 'complete'");
        browser
    }

    /// Fails if the page throws, or if the browser complains, as it would of a fetch.
    fn call(&mut self, method: &str, params: Value) -> Value {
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
            let is_fault = message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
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
        let request = json!({"expression": script, "returnByValue": true});
        self.call("Runtime.evaluate", request)["result"]["value"].take()
    }

    /// The browser's own time limit ends a wait that would never end.
    pub fn wait_for(&mut self, condition: &str) {
        while self.evaluate(condition) != true {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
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
                target.scrollIntoView({{ block: 'nearest' }});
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
