//! What is reported before any game.

use super::{Arena, DUEL, QUICK};

#[test]
fn bad_usage_names_the_word_at_fault() {
    let arena = Arena::new();
    for (args, message) in [
        ("", "2 to 64 engines"),
        ("--engine name=b", "engine 2 has no cmd"),
        ("--engine cmd=b depth=3", "gtp cannot express depth"),
        ("--engine cmd=b option.hash=3", "gtp cannot express option.NAME"),
        ("--engine cmd=b proto=nboard nodes=3", "nboard cannot express nodes"),
        ("--engine cmd=b proto=nboard --move-time 1", "nboard cannot express move-time"),
        ("--engine cmd=b proto=usi", "proto=usi: the protocols are"),
        ("--engine cmd=b proto=edax tc=0.5", "edax cannot express a time limit under a second"),
        ("--engine cmd=b proto=edax --size 6", "edax cannot express a small board"),
        ("--engine cmd=b proto=cassio", "cassio needs depth=N"),
        ("--engine cmd=b --sprt elo1=5 discs1=1", "Elo or discs, not both"),
        ("--engine cmd=b --sprt discs0=1", "discs0 must be less"),
        ("--engine cmd=b --adjudicate 31", "1..=30"),
        ("--engine cmd=b colour=red", "colour=red: unknown key"),
        ("--engine cmd=b fast", "fast: expected KEY=VALUE"),
        ("--engine cmd=b cmd=c", "given twice"),
        ("--engine \"cmd=b 'c\"", "missing closing quote"),
        ("--engine cmd=b proto=ugi 'option.a=1\nquit'", "control characters"),
        ("--engine cmd=b name=outflank", "two engines have the name outflank"),
        ("--engine cmd=b tc=1 move-time=1", "not both"),
        ("--engine cmd=b --tc 1 --move-time 1", "not both"),
        ("--engine cmd=b --tc 40/60", "MAIN+INCREMENT"),
        ("--engine cmd=b --move-time 0", "at least 0.001"),
        ("--engine cmd=b --level 3", "use depth=N"),
        ("--engine cmd=b --games 7", "must be even"),
        ("--engine cmd=b --games 18446744073709551614", "at most 10000000 games"),
        ("--engine cmd=b --sprt elo0=10 elo1=0", "elo0 must be less"),
        ("--engine cmd=b --sprt alpha=nan", "alpha and beta"),
        ("--engine cmd=b --engine cmd=c --sprt", "exactly two engines"),
    ] {
        arena.run(&format!("match --engine {QUICK} {args} --out run")).assert_fails(2, message);
    }
    assert!(!arena.path("run").exists());
}

#[test]
fn an_engine_that_cannot_start_leaves_the_folder_free() {
    let arena = Arena::new();
    for (keys, message) in [
        ("cmd=./missing", "cannot start engine missing (./missing): No such file"),
        ("cmd=outflank dir=nowhere name=b", "dir=nowhere is not a folder"),
        ("cmd='sh -c \"echo no weights >&2; exit 7\"'", "| no weights"),
        ("cmd='yes not an engine at all'", "flooded its output"),
        (
            "cmd=outflank name=b proto=ugi option.Hash=1 option.Hsh=1",
            "no option Hsh; it lists Threads",
        ),
        ("cmd=outflank name=b proto=ugi option.skill=21", "from 0 to 20 as Skill, not \"21\""),
        ("cmd=outflank name=b proto=uci option.Ponder=yes", "takes true or false as Ponder"),
        ("cmd=outflank name=b proto=ugi option.Size=5", "takes 4 or 6 or 8 as Size"),
        (
            "cmd=outflank name=b proto=ugi option.Weights=new.bin",
            "there is no plain file \"new.bin\"",
        ),
    ] {
        let args = format!("match --engine {QUICK} --engine {keys} --games 2 --out run");
        arena.run(&args).assert_fails(1, message);
    }
    assert_eq!(arena.summary(&format!("match {DUEL} --games 2 --out run"))["games"], 2);
}

#[test]
fn a_bad_opening_is_reported_even_if_the_match_would_not_reach_it() {
    let arena = Arena::new();
    for (book, message) in [
        ("f5d6\nf5f6\nd3d4d5\n", "book.txt, game 3, line 3: move 2 (d4) is illegal"),
        ("f5d6\nd3c3b3d2e1d6d7e3f4\n", "line 2: the game is already over"),
        ("f5d6\n-----OX--XO----- X\n", "line 2: the size differs"),
        ("# nothing\n", "it has no openings"),
        ("-----OX--XO----- O\n", "gtp cannot express a set-up position"),
    ] {
        arena.write("book.txt", book);
        let engines = format!("--engine {QUICK} --engine cmd=outflank");
        let args = format!("match {engines} --openings book.txt --games 2 --out run");
        arena.run(&args).assert_fails(1, message);
        assert!(!arena.path("run/games.jsonl").exists());
    }
}
