//! A state's `encoding`. Without one, bytes that are not UTF-8 pass through text unharmed.

use converge_contract::{Failure, Result};
use converge_lang::charset::Charset;
use converge_lang::utf8;

use crate::states::Work;

pub fn decode(work: &Work, bytes: &[u8]) -> Result<String> {
    let Some(name) = work.step.text("encoding") else {
        return Ok(utf8::decode(bytes).into_owned());
    };
    let text = Charset::named(&name)?.decode(bytes);
    text.ok_or_else(|| Failure::new(format!("{} is not in the encoding {name}", work.step.name)))
}

pub fn encode(work: &Work, text: &str) -> Result<Vec<u8>> {
    let Some(name) = work.step.text("encoding") else { return Ok(utf8::encode(text).into_owned()) };
    let charset = Charset::named(&name)?;
    let fit = |sign: char| match work.step.text("encoding_errors").as_deref() {
        _ if charset.encode(&sign.to_string()).is_some() => sign.into(),
        Some("replace") => "?".into(),
        Some("ignore") => String::new(),
        Some("xmlcharrefreplace") => format!("&#{};", u32::from(sign)),
        _ => sign.into(),
    };
    let bytes =
        charset.encode(text).or_else(|| charset.encode(&String::from_iter(text.chars().map(fit))));
    bytes.ok_or_else(|| Failure::new(format!("The text has characters that {name} cannot encode")))
}
