use crate::support::*;

/// What the program prints, or what it complains of when it fails.
pub fn run(arguments: &[&str]) -> Result<String, String> {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_gridcade"))
        .args(arguments)
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn solve_prints_one_line_for_each_puzzle() {
    let scratch = Scratch::new();
    let levels = scratch.file("levels", "######\n#@ $.#\n######\n\n#####\n#@.$#\n#####\n\n######\n#@$$.#\n######\n");
    let printed = run(&["solve", "island", &levels]).unwrap();
    assert_eq!(
        printed,
        "1\tsolved\trR\n2\tunsolvable\tevery way was tried or ruled out\n3\tinvalid\t2 boxes, 1 goal\n"
    );
    let boards = scratch.file("boards", "1 2 3 4 0 5 7 8 6\r\n\r\n2 1 3 0\r\n1 1 2 0\r\n1 2 x\r\n");
    let printed = run(&["solve", "slide", &boards]).unwrap();
    let results: Vec<_> = printed.lines().map(|line| line.split('\t').nth(1).unwrap()).collect();
    assert!(
        printed.starts_with("1\tsolved\tLU\n") && results == ["solved", "unsolvable", "invalid", "invalid"],
        "{printed}"
    );
    assert!(run(&["solve", "slide", &boards, "--seconds", "0.0"]).unwrap().starts_with("1\tgave-up"));
}

#[test]
fn a_level_goes_to_a_code_and_back_and_to_a_picture() {
    let (scratch, text) = (Scratch::new(), "\n######\n#@ $.#\n######\nTitle: Tiny\n\nSolution\nrR\n");
    let code = run(&["share", &scratch.file("tiny.sok", text)]).unwrap();
    ["back.xsb", "tiny.png"]
        .into_iter()
        .for_each(|name| drop(run(&["convert", code.trim(), &scratch.path(name)]).unwrap()));
    assert_eq!(std::fs::read_to_string(scratch.path("back.xsb")).unwrap(), text);
    assert_eq!(image::open(scratch.path("tiny.png")).unwrap().into_rgba8().dimensions(), (96, 48));
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let scratch = Scratch::new();
    assert!(run(&["solve", "island", &scratch.file("empty.txt", "")]).unwrap_err().contains("empty.txt: it is empty"));
    assert!(run(&["island", "nowhere.xsb"]).unwrap_err().contains("nowhere.xsb"));
    assert!(run(&["convert", "gc1AAAAAAAAAAAA", "out.png"]).unwrap_err().contains("cut short or altered"));
    assert!(
        run(&["--help"]).unwrap().contains("gridcade solve") && run(&["--version"]).unwrap().starts_with("gridcade 0.")
    );
    if cfg!(target_os = "linux") {
        assert_eq!(
            run(&[]).unwrap_err().lines().map(|line| line.contains("cannot open a window")).collect::<Vec<_>>(),
            [true]
        );
    }
}
