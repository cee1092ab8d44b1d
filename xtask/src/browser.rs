//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use serde_json::{Value, json};

pub(crate) struct Browser {
    process: Child,
    commands: ChildStdin,
    replies: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
    /// Each error on the console, and each request for anything but the page.
    pub(crate) complaints: Vec<Value>,
}

/// Chromium reads and writes descriptors 3 and 4. It will not start as root with its sandbox on.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec timeout 300 chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";

impl Browser {
    /// An empty page the size of a small laptop's.
    pub(crate) fn start(profile: &Path) -> Result<Self> {
        Command::new("chromium")
            .arg("--version")
            .output()
            .context("this check needs `chromium` (Debian's chromium)")?;
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS.split(' '))
            .arg(format!("--user-data-dir={}", profile.display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (commands, replies) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let mut browser = Self {
            process,
            commands,
            replies: BufReader::new(replies),
            session: Value::Null,
            sent: 0,
            complaints: Vec::new(),
        };
        let target = browser.send("Target.createTarget", json!({ "url": "about:blank" }))?;
        browser.session = browser.send(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        )?["sessionId"]
            .take();
        ["Page.enable", "Runtime.enable", "Log.enable", "Network.enable"]
            .into_iter()
            .try_for_each(|method| browser.send(method, json!({})).map(drop))?;
        browser.send(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 1366, "height": 720, "deviceScaleFactor": 1, "mobile": false }),
        )?;
        Ok(browser)
    }

    pub(crate) fn visit(&mut self, url: &str) -> Result<()> {
        self.send("Page.navigate", json!({ "url": url }))?;
        while self.receive()?["method"] != "Page.loadEventFired" {}
        self.eval(
            "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))",
        )
        .map(drop)
    }

    pub(crate) fn eval(&mut self, script: &str) -> Result<Value> {
        let mut reply = self.send(
            "Runtime.evaluate",
            json!({ "expression": script, "returnByValue": true, "awaitPromise": true }),
        )?;
        ensure!(
            reply["exceptionDetails"].is_null(),
            "`{script}` threw {}; the console has {:?}",
            reply["result"]["description"],
            self.complaints
        );
        Ok(reply["result"]["value"].take())
    }

    /// The text of each element that `selector` finds, a line for each.
    pub(crate) fn text(&mut self, selector: &str) -> Result<String> {
        let text = self.eval(&format!(
            "[...document.querySelectorAll({})].map((it) => it.textContent).join('\\n')",
            json!(selector)
        ))?;
        Ok(text.as_str().unwrap_or_default().to_owned())
    }

    pub(crate) fn screenshot(&mut self, path: &Path) -> Result<()> {
        let shot = self.send("Page.captureScreenshot", json!({}))?;
        Ok(std::fs::write(
            path,
            base64::prelude::BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default())?,
        )?)
    }

    fn send(&mut self, method: &str, params: Value) -> Result<Value> {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": params });
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.commands.write_all(format!("{message}\0").as_bytes())?;
        loop {
            let mut reply = self.receive()?;
            if reply["id"] == self.sent {
                ensure!(reply["error"].is_null(), "{method}: {}", reply["error"]);
                return Ok(reply["result"].take());
            }
        }
    }

    fn receive(&mut self) -> Result<Value> {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes)?;
        let message: Value =
            serde_json::from_slice(bytes.strip_suffix(&[0]).context("Chromium has gone")?)?;
        let params = &message["params"];
        let is_complaint = match message["method"].as_str() {
            Some("Runtime.exceptionThrown" | "Runtime.consoleAPICalled") => true,
            Some("Log.entryAdded") => params["entry"]["level"] != "verbose",
            Some("Network.requestWillBeSent") => {
                params["type"] != "Document" && params["request"]["url"] != "data:,"
            }
            _ => false,
        };
        self.complaints.extend(is_complaint.then(|| params.clone()));
        Ok(message)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = Value::Null;
        let _ = self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
