//! Imports go one way: in the order in which a module declares its parts.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.is_file())),
    }
}

/// `prefix` is how a path to one of the parts that `root` declares starts.
fn assert_layered(root: &str, prefix: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
    let text = fs::read_to_string(&root).unwrap();
    let declared = text.lines().filter_map(|line| line.strip_suffix(';')?.split_once("mod "));
    let parts = Vec::from_iter(declared.map(|(_, name)| name).filter(|&name| name != "fuzzing"));
    assert!(parts.len() > 10, "{parts:?}");
    for (index, part) in parts.iter().enumerate() {
        for file in sources(root.with_file_name(part)) {
            let top = root.with_file_name(part);
            let mut code = fs::read_to_string(&file).unwrap();
            if [top.join("mod.rs"), top.with_extension("rs")].contains(&file) {
                code = code.replace("super::", prefix);
            }
            for later in &parts[index + 1..] {
                let import = format!("use {prefix}{later}::");
                assert!(!code.contains(&import), "{} imports {later}", file.display());
            }
        }
    }
}

#[test]
fn no_import_runs_backwards() {
    assert_layered("src/lib.rs", "crate::");
    assert_layered("src/search/mod.rs", "crate::search::");
}
