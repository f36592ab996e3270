//! Keywords, rendered and converted to their types.

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Result, Value};
use converge_project::playbook::{Frame, Keyword};

pub(crate) struct Keywords<'a> {
    frame: &'a Frame,
    templar: &'a Templar,
}

impl<'a> Keywords<'a> {
    pub fn new(frame: &'a Frame, templar: &'a Templar) -> Self {
        Self { frame, templar }
    }

    /// The nearest value that is not `omit`. Null is no value.
    pub fn value(&self, keyword: Keyword) -> Result<Option<Value>> {
        for node in self.frame.nearest_first(keyword) {
            if let Some(value) = self.templar.render_or_omit(node)? {
                return Ok(Some(value).filter(|value| !value.is_null()));
            }
        }
        Ok(None)
    }

    pub fn text(&self, keyword: Keyword) -> Result<Option<String>> {
        Ok(self.value(keyword)?.map(|value| value.to_string()))
    }

    pub fn flag(&self, keyword: Keyword) -> Result<Option<bool>> {
        self.converted(keyword, "true or false", Value::to_flag)
    }

    pub fn number(&self, keyword: Keyword) -> Result<Option<i64>> {
        self.converted(keyword, "a whole number", |value| value.to_whole_number()?.try_into().ok())
    }

    /// A number that may have a fraction.
    pub fn real(&self, keyword: Keyword) -> Result<Option<f64>> {
        self.converted(keyword, "a number", real)
    }

    pub fn percentage(&self, keyword: Keyword) -> Result<Option<f64>> {
        self.converted(keyword, "a percentage", |value| {
            real(&value.to_string().trim_end_matches('%').into())
        })
    }

    pub fn mismatch(&self, keyword: Keyword, wanted: &str) -> Diagnostic {
        let span = self.frame.nearest_first(keyword).next().map(|node| node.span.clone());
        Diagnostic::new(Kind::Syntax, format!("`{}` must be {wanted}", keyword.name()))
            .at(&span.unwrap_or_default())
    }

    fn converted<T>(
        &self,
        keyword: Keyword,
        wanted: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let checked = |value| {
            convert(&value)
                .ok_or_else(|| self.mismatch(keyword, &format!("{wanted}, not {value:?}")))
        };
        self.value(keyword)?.map(checked).transpose()
    }
}

pub(super) fn real(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Seconds as a duration; what is negative or absurd counts as none.
pub(super) fn seconds(number: f64) -> std::time::Duration {
    std::time::Duration::try_from_secs_f64(number).unwrap_or_default()
}
