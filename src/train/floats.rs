//! A network's rows before they were rounded to bytes, in a file beside its weights.
//!
//! Without them, every generation would lose the steps that are smaller than the rounding.

use std::path::{Path, PathBuf};

use super::TrainError;
use crate::eval::scale;
use crate::store::{Damage, FileHeader};

const HEADER: FileHeader = FileHeader { name: "floats", magic: *b"outflank floats\0", version: 1 };

pub(crate) struct Floats;

impl Floats {
    pub(crate) fn beside(weights: &Path) -> PathBuf {
        let mut path = weights.to_owned();
        path.as_mut_os_string().push(".floats");
        path
    }

    /// Whether a file that starts with `head` is one of these.
    pub(crate) fn starts(head: &[u8]) -> bool {
        head.starts_with(&HEADER.magic)
    }

    pub(super) fn save(weights: &Path, rows: &[f32]) -> Result<(), TrainError> {
        let path = Self::beside(weights);
        HEADER.save(&path, bytemuck::cast_slice(rows)).map_err(TrainError::writing(&path))
    }

    /// Leaves `rounded` as it is if there is no such file, or if that is another network's.
    pub(super) fn restore(weights: &Path, rounded: &mut [f32]) -> Result<(), TrainError> {
        let path = Self::beside(weights);
        if !path.exists() {
            return Ok(());
        }
        let read = || -> Result<Vec<f32>, Damage> {
            let bytes = HEADER.load(&path)?;
            let (mut fields, mut stored) = (HEADER.open(&bytes)?, Vec::new());
            while !fields.is_empty() {
                stored.push(fields.next()?);
            }
            Ok(stored)
        };
        let stored = read().map_err(TrainError::reading(&path))?;
        let rounds_to =
            |(float, rounded): (&f32, &f32)| (float - rounded).abs() <= 0.5 / scale::ROW;
        if stored.len() == rounded.len() && stored.iter().zip(&*rounded).all(rounds_to) {
            rounded.copy_from_slice(&stored);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rows_of_the_same_network_are_restored() {
        let folder = tempfile::tempdir().unwrap();
        let weights = folder.path().join("next.weights");
        let restored =
            |mut rounded: [f32; 2]| Floats::restore(&weights, &mut rounded).map(|()| rounded);
        assert_eq!(restored([0.25, 0.0]).unwrap(), [0.25, 0.0]);
        Floats::save(&weights, &[0.255, -0.004]).unwrap();
        assert_eq!(restored([0.25, 0.0]).unwrap(), [0.255, -0.004]);
        assert_eq!(restored([0.25, 0.125]).unwrap(), [0.25, 0.125]);
    }
}
