//! One game as a JSON object: a line of a match folder, or a record of another program.

mod egaroucid;
mod quest;

use serde_json::Value;

use super::match_folder::{Outcome, VERSION};
use super::{BadRecord, Record, RecordError};
use crate::board::RuleSet;
use crate::store;
use crate::text::printable;

pub(super) fn parse(text: &str, set: RuleSet) -> Result<Record, BadRecord> {
    // One pass is enough for a sound line. Only a refusal needs the version to be read first.
    if let Ok(outcome @ Outcome { version: VERSION, .. }) = serde_json::from_str(text) {
        return Ok(outcome.record(set)?);
    }
    let object: Value = serde_json::from_str(text)
        .map_err(|cause| RecordError::Json(printable(&cause.to_string())))?;
    if object.get("version").is_some() && object.get("start").is_some() {
        return Ok(store::parse_versioned::<Outcome>(text.as_bytes(), VERSION)
            .map_err(RecordError::Json)?
            .record(set)?);
    }
    egaroucid::parse(&object, set).unwrap_or_else(|| quest::parse(&object, set))
}
