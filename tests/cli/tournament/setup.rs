//! Finding an engine's program, and its own keys.

use super::{Arena, QUICK};

#[test]
fn a_program_is_found_by_its_file_wherever_it_is() {
    let arena = Arena::new();
    let script =
        "printf '%s|' \"$@\" > \"$(dirname \"$0\")/words\"; exec outflank -t 1 -l 1 --hash 1";
    for program in ["Program Files/Bob's engine", "here", "inner/there"] {
        arena.write_program(program, script);
    }
    for (keys, file, words) in [
        (r#""cmd=Program Files/Bob's engine" "args=-x 'a b'""#, "Program Files/words", "-x|a b|"),
        (r#""cmd=Program Files/Bob's engine -y" args=-z"#, "Program Files/words", "-y|-z|"),
        (r#""cmd=Bob's engine" "dir=Program Files""#, "Program Files/words", "|"),
        ("cmd='here 1'", "words", "1|"),
        ("cmd='here 2' dir=inner", "words", "2|"),
        ("cmd='there 3' dir=inner", "inner/words", "3|"),
    ] {
        arena.summary(&format!("match --engine {keys} --engine {QUICK} --games 2 --strict"));
        assert_eq!(arena.read(file), words);
    }
    arena.write("plain file", "");
    let refused = arena.run(&format!("match --engine 'cmd=plain file' --engine {QUICK}"));
    refused.assert_fails(1, "Permission denied");
}

#[test]
fn each_engine_can_have_its_own_time_margin() {
    let arena = Arena::new();
    let relay =
        r#"while read -r line; do case $line in go*) sleep 0.02 ;; esac; echo "$line"; done"#;
    arena.write_program("slow", &format!("{relay} | outflank --hash 1"));
    let engines = "--engine name=spared time-margin=60 --engine name=held";
    let each = "--each cmd=slow proto=ugi depth=1 --move-time 0.001 --time-margin 0";
    let summary = arena.summary(&format!("match {engines} {each} --games 2"));
    assert_eq!([0, 1].map(|engine| &summary["engines"][engine]["forfeits"]), [0, 2]);
}
