//! Running the user's own programs on the controller.

use std::process::Command;

use converge_lang::{Diagnostic, Result};

/// What the program printed. If it fails, the error has what it wrote to a captured stderr.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().to_owned();
    let output = command.output().map_err(|error| Diagnostic::io("run", name.as_ref(), &error))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let mut message = format!("`{}` failed ({})", name.display(), output.status);
    let complaint = String::from_utf8_lossy(&output.stderr);
    if !complaint.trim().is_empty() {
        message.extend([": ", complaint.trim()]);
    }
    Err(Diagnostic::invalid(message))
}
