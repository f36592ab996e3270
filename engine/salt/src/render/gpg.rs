//! The `gpg` renderer: PGP messages, decrypted on the controller with Salt's keyring.

use std::collections::HashMap;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use converge_lang::{Diagnostic, Node, NodeKind, NodeMap, Result, Span, Value, secrets, utf8};
use converge_project::program;
use parking_lot::Mutex;

use crate::Settings;

const BEGIN: &str = "-----BEGIN PGP MESSAGE-----";
const END: &str = "-----END PGP MESSAGE-----";

pub(crate) struct Gpg {
    keys: PathBuf,
    /// Each message is decrypted once, however many hosts have it.
    decrypted: Mutex<HashMap<String, String>>,
}

impl Gpg {
    pub fn new(settings: &Settings) -> Self {
        let keys =
            settings.text("gpg_keydir").map_or(settings.folder.join("gpgkeys"), PathBuf::from);
        Self { keys, decrypted: Mutex::default() }
    }

    /// Every string in the data, with its messages decrypted.
    pub fn in_data(&self, node: &Node) -> Result<Node> {
        if let Some(text) = node.as_str().filter(|text| text.contains(BEGIN)) {
            let plain = utf8::encode(&self.in_text(text, &node.span)?).into_owned();
            return Ok(Node::data(Value::from_bytes(plain)).at(&node.span));
        }
        Ok(match (&node.kind, node.as_list(), node.as_map()) {
            (NodeKind::Text(_), ..) => node.clone(),
            (_, Some(items), _) => {
                let items: Result<Vec<_>> = items.iter().map(|item| self.in_data(item)).collect();
                Node::list(items?, &node.span)
            }
            (.., Some(map)) => {
                let entries =
                    map.entries().map(|(key, value)| Ok((key.clone(), self.in_data(value)?)));
                Node::map(entries.collect::<Result<NodeMap>>()?, &node.span)
            }
            _ => node.clone(),
        })
    }

    pub fn in_text(&self, mut text: &str, span: &Span) -> Result<String> {
        let mut plain = String::new();
        while let Some(start) = text.find(BEGIN) {
            let cut_off = || Diagnostic::syntax(format!("a PGP message has no line `{END}`"), span);
            let end = start + text[start..].find(END).ok_or_else(cut_off)? + END.len();
            plain += &text[..start];
            plain += &self.decrypt(&text[start..end]).map_err(|error| error.at(span))?;
            text = &text[end..];
        }
        Ok((plain + text).trim_end_matches('\n').to_owned())
    }

    fn decrypt(&self, message: &str) -> Result<String> {
        let mut decrypted = self.decrypted.lock();
        if let Some(plain) = decrypted.get(message) {
            return Ok(plain.clone());
        }
        let plain = utf8::decode(&self.run(message)?).into_owned();
        secrets::hide_value(&plain.trim_end_matches('\n').into());
        decrypted.insert(message.into(), plain.clone());
        Ok(plain)
    }

    fn run(&self, message: &str) -> Result<Vec<u8>> {
        let hint = "`gpg_keydir` in Salt's settings names the folder with the secret key";
        if !self.keys.is_dir() {
            return Err(Diagnostic::invalid(format!(
                "there is no keyring `{}`",
                self.keys.display()
            ))
            .hint(hint));
        }
        // A message that was given on one line has its breaks written out.
        let input = tempfile::tempfile().and_then(|mut file| {
            file.write_all(message.replace("\\n", "\n").as_bytes())?;
            file.rewind().map(|()| file)
        });
        let input =
            input.map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
        let mut gpg = Command::new("gpg");
        gpg.arg("--homedir")
            .arg(&self.keys)
            .args(["--quiet", "--no-tty", "--decrypt"])
            .stdin(input);
        program::output(&mut gpg).map_err(|error| {
            Diagnostic::invalid(format!("cannot decrypt the message: {}", error.message)).hint(hint)
        })
    }
}
