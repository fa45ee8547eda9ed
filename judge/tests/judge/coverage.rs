//! Fork servers, with real programs.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tumble_base::blob::{Blob, memory_file};
use tumble_base::cache::{Cache, DEFAULT_CAP};
use tumble_base::cancel::Cancel;
use tumble_base::error::Error;
use tumble_coverage::{Ending, ForkServer, Trace};
use tumble_engine::executor::Executor;
use tumble_engine::program::{Builder, Built, Languages, Program, Runnable};
use tumble_engine::session::{Session, Settings, choose_sandbox};
use tumble_sandbox::{Exit, LinuxLauncher, RunLimits, Streams, Tier};

use crate::place::{JUDGE, Place};

const AMPLE_TIME: Duration = Duration::from_secs(30);

const BRANCHES_C: &str = r#"#include <stdio.h>
void exit(int); int wait[4];
static int twice(int x) {
    return 2 * x;
}
int main(int count, char **words) {
    int a, b;
    scanf("%d %d", &a, &b);
    int only_used_below = a * b;
    if (a == 7654321) {
        printf("rare %d\n", only_used_below);
        // A comment lies within the range.
        fflush(stdout);
    }
    for (int i = 0; i < b; i++)
        printf("%d\n", twice(i));
    if (b < 0)
        exit(3);
    puts(words[count - 1]);
}
"#;

const BRANCHES_PYTHON: &str = r#""""The lines match those of the C program."""
from __future__ import annotations
import sys
def twice(x):
    return 2 * x

a, b = map(int, input().split())
only_used_below = a * b

if a == 7654321:
    print("rare", only_used_below)
    # A comment lies within the range.
    sys.stdout.flush()

for i in range(b):
    print(twice(i))
if b < 0:
    sys.exit(3)
print(sys.argv[-1])
"#;

const FAULTS_C: &str = r#"int main(void) {
    int fault = getchar();
    if (fault == 'c') abort();
    if (fault == 'l') for (time_t end = time(0) + 30; time(0) < end;) {}
    if (fault == 's') sleep(30);
    if (fault == 'f') for (int i = 0; i < 1 << 15; i++) printf("%9999d", i);
    if (fault == 'k') kill(getppid(), SIGKILL);
    puts("fine");
}"#;

const FAULTS_PYTHON: &str = r#"import os, time
fault, end = input(), time.time() + 30
if fault == 'c': os.abort()
while fault == 'l' and time.time() < end: pass
if fault == 's': time.sleep(30)
for _ in range(300 * (fault == 'f')): print('x' * 2**20)
if fault == 'k': os.kill(os.getppid(), 9)
print('fine')
"#;

struct Bench {
    session: Session,
    place: Place,
}

impl Bench {
    fn new(tier: Option<Tier>) -> Self {
        let place = Place::new();
        place.write_test("1", "1", "1");
        let cache = || {
            Ok(Cache::open(
                &place.path(".cache"),
                DEFAULT_CAP,
                Cancel::default(),
            ))
        };
        let launcher = Arc::new(LinuxLauncher {
            warden: JUDGE.into(),
        });
        let sandbox = choose_sandbox(launcher, tier, false, &|_| {}).unwrap();
        let builder = Builder::new(sandbox, cache().unwrap(), Languages::load(None).unwrap());
        let problem = tumble_formats::load(&place.path("tests"), &cache).unwrap();
        let executor = Executor::new(builder, 1, None).unwrap().into();
        let session = Session::open(problem, &Settings::default(), executor, &|_| {}).unwrap();
        Self { session, place }
    }

    /// Builds the file named `source`.
    fn build(&self, language: &str) -> Box<Runnable> {
        let runner = self.session.runner(&|_| {});
        let languages = &runner.executor.builder.languages;
        let program = Program::at(
            &self.place.path("source"),
            languages.named(language).ok(),
            languages,
            None,
        );
        match runner.build(&program.unwrap()).unwrap() {
            Built::Ready(runnable) => runnable,
            Built::Rejected(said, _) => panic!("{}", String::from_utf8_lossy(&said)),
        }
    }

    fn start(&self, program: &Runnable) -> Option<ForkServer> {
        ForkServer::start(
            self.session.runner(&|_| {}),
            program,
            &[OsString::from("word")],
        )
        .unwrap()
    }

    fn serve(&self, language: &str, text: &str) -> (Box<Runnable>, ForkServer) {
        self.place.write("source", text);
        let program = self.build(language);
        let server = self.start(&program).expect(text);
        (program, server)
    }
}

fn trace(server: &ForkServer, input: &str) -> Trace {
    server
        .run(&input.into(), AMPLE_TIME, true, &|| false)
        .unwrap()
}

fn run_ordinarily(program: &Runnable, input: &Blob) -> (i32, Blob) {
    let bytes = 256 << 20;
    let limits = RunLimits {
        cpu: AMPLE_TIME,
        wall: AMPLE_TIME,
        memory_bytes: bytes,
        stack_bytes: bytes,
        output_bytes: bytes,
        tasks: 8,
        trusts_children: false,
    };
    let mut command = program.command(bytes);
    command.arguments.push("word".into());
    let (input, output) = (input.to_sealed_file().unwrap(), memory_file().unwrap());
    let streams = Streams {
        input: input.as_fd(),
        output: output.as_fd(),
    };
    let mut cell = program.jail.enter(bytes).unwrap();
    match cell.run(&command, limits, streams, &|| false).unwrap().exit {
        Exit::Code(code) => (code, Blob::of_file(output).unwrap()),
        Exit::Signal(signal) => panic!("signal {signal}"),
    }
}

/// Requires traced and untraced runs to do what an ordinary run does.
fn assert_faithful(program: &Runnable, server: &ForkServer, input: &str) {
    let input = Blob::from(input);
    let (code, output) = run_ordinarily(program, &input);
    let text = |blob: &Blob| String::from_utf8(blob.to_vec().unwrap()).unwrap();
    let source = String::from_utf8_lossy(program.main_source().unwrap().1);
    for traced in [true, false] {
        let run = server.run(&input, AMPLE_TIME, traced, &|| false).unwrap();
        assert_eq!(run.ending, Ending::Exited(code), "{source}");
        assert_eq!(text(&run.output), text(&output), "{source}");
        assert_eq!(run.work > 0, traced, "{source}");
    }
}

fn check_branches(bench: &Bench, language: &str, text: &str) {
    let (program, server) = bench.serve(language, text);
    assert_eq!(
        ForkServer::needs_compiling(&program),
        !language.starts_with("py")
    );
    let usual = trace(&server, "7654000 2\n");
    let mut operands = usual.comparisons.iter().map(|c| (c.left, c.right));
    assert!(operands.any(|pair| pair == (7654000, 7654321)), "{usual:?}");
    assert_eq!(server.unreached_lines().unwrap(), [11..=13, 18..=18]);
    let rare = trace(&server, "7654321 2\n");
    assert_ne!(rare.counts, usual.counts);
    assert_eq!(server.unreached_lines().unwrap(), [18..=18]);
    assert!(trace(&server, "1 1000\n").work >= usual.work + 998);

    // The second output takes several chunks, and the third must hold nothing of it.
    for input in ["7654321 1\n", "1 30000\n", "1 -1\n"] {
        assert_faithful(&program, &server, input);
    }
    assert_faithful(&program, &server, &format!("{}5 3\n", " ".repeat(200_000)));
    assert_eq!(server.unreached_lines().unwrap(), []);
    let other = bench.start(&program).unwrap();
    thread::scope(|scope| {
        for server in [&server, &server, &server, &other] {
            scope.spawn(|| assert_eq!(trace(server, "7654000 2\n").counts, usual.counts));
        }
    });
}

fn check_faults(bench: &Bench, server: ForkServer) {
    let fine = trace(&server, "n\n");
    assert_eq!(fine.output.to_vec().unwrap(), b"fine\n");
    let short = Duration::from_millis(200);
    for (input, limit, ending) in [
        ("c\n", AMPLE_TIME, Ending::Crashed),
        ("l\n", short, Ending::OutOfTime),
        ("s\n", short, Ending::OutOfTime),
        ("f\n", AMPLE_TIME, Ending::Crashed),
        ("k\n", AMPLE_TIME, Ending::Lost),
    ] {
        let run = server.run(&input.into(), limit, true, &|| false).unwrap();
        assert_eq!(run.ending, ending, "{input}");
        assert_eq!(run.counts.is_empty(), ending == Ending::Lost, "{input}");
        let next = trace(&server, "n\n");
        assert_eq!(
            (next.ending, &next.counts),
            (Ending::Exited(0), &fine.counts),
            "{input}"
        );
    }
    let asked = std::cell::Cell::new(0);
    let soon = || asked.replace(asked.get() + 1) > 5;
    let cancelled = server.run(&"s\n".into(), AMPLE_TIME, true, &soon);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    assert_eq!(trace(&server, "n\n").counts, fine.counts);
    drop(server);
    assert_eq!(bench.place.programs_alive(), [0; 0]);
}

fn check_c(tier: Option<Tier>) {
    let bench = Bench::new(tier);
    check_branches(&bench, "c", BRANCHES_C);
    bench.place.write_c("source", FAULTS_C);
    let server = bench.start(&bench.build("c")).unwrap();
    assert_eq!(bench.place.programs_alive().len(), 1);
    check_faults(&bench, server);
}

fn check_python(bench: &Bench, language: &str) {
    check_branches(bench, language, BRANCHES_PYTHON);
    check_faults(bench, bench.serve(language, FAULTS_PYTHON).1);
}

#[test]
fn a_c_program_is_traced_and_its_faults_do_not_spoil_the_next_run() {
    check_c(Some(Tier::None));
}

#[test]
#[ignore = "needs Python and both sandbox tiers"]
fn servers_work_in_every_tier() {
    for tier in [Tier::Namespaces, Tier::Landlock] {
        check_c(Some(tier));
    }
    for tier in [Tier::Namespaces, Tier::Landlock, Tier::None] {
        check_python(&Bench::new(Some(tier)), "python");
    }
}

#[test]
#[ignore = "needs PyPy"]
fn pypy_is_served_too() {
    let bench = Bench::new(None);
    check_python(&bench, "pypy");
    check_idioms(&bench, "pypy");
}

#[test]
#[ignore = "needs Python"]
fn python_programs_keep_their_meaning() {
    check_idioms(&Bench::new(None), "python");
}

fn check_idioms(bench: &Bench, language: &str) {
    for text in [
        "print(sum(map(int, open(0).read().split())), __name__)",
        "import os\nprint(os.read(0, os.fstat(0).st_size))\nexit('words')",
        "import threading, time\ndef main():\n time.sleep(0.05)\n print(input())\n\
         threading.Thread(target=main).start()",
        "import atexit, io, sys\nsys.stdout = held = io.StringIO()\n\
         atexit.register(lambda: sys.__stdout__.write(held.getvalue()))\nprint(input())",
        "import sys\nout = open(1, 'w', closefd=False)\nout.write(sys.stdin.readline())",
        "print('before')\nraise ValueError",
        "def f(x):\n 'Text.'\n print(x)\n return x\nclass A:\n def __lt__(a, b): return [b]\n\
         x = 2\nprint(f(1) < f(0) < f(2), 3 < x < f(9), 1 < x <= 2, A() < 5, 0 or [] or f(0), f.__doc__)\n\
         print([i if i else 'z' for i in range(4) if i != 2], 10**30 < 10**30 + 1, 'é' == 'é')",
    ] {
        let (program, server) = bench.serve(language, text);
        assert_faithful(&program, &server, "1 2\n3\n");
    }
    let text = "import random\nprint(random.random(), *set('abcdefghij'))";
    let outputs = [(); 2].map(|()| {
        trace(&bench.serve(language, text).1, "")
            .output
            .to_vec()
            .unwrap()
    });
    assert!(outputs[0] == outputs[1] && !outputs[0].is_empty());
}

#[test]
#[ignore = "needs g++"]
fn collisions_in_a_hash_table_count_as_work() {
    let text = "#include <bits/stdc++.h>
        long step = [] { long read; std::cin >> read; return read; }();
        int main() {
            std::unordered_set<long> keys;
            keys.reserve(500);
            std::string name = std::to_string(step);
            long stride = step ? step : keys.bucket_count();
            for (long i = 0; i < 500; i++) keys.insert(i * stride);
            if (keys.size() != 500)
                std::cout << name << std::endl;
            std::cout << keys.size() << name;
        }";
    let bench = Bench::new(None);
    let (program, server) = bench.serve("cpp", text);
    assert_faithful(&program, &server, "1\n");
    let (spread, colliding) = (trace(&server, "1\n"), trace(&server, "0\n"));
    assert!(
        colliding.work > 10 * spread.work,
        "{} {}",
        colliding.work,
        spread.work
    );
    assert_eq!(server.unreached_lines().unwrap(), [10..=10]);
}

#[test]
fn a_program_that_cannot_be_instrumented_has_no_server() {
    let bench = Bench::new(None);
    bench.place.write(
        "source",
        "void __sanitizer_cov_trace_pc(void) {} int main(void) {}",
    );
    assert!(bench.start(&bench.build("c")).is_none());
    let runner = bench.session.runner(&|_| {});
    let command = Program::command(
        &["cat".into()],
        None,
        &runner.executor.builder.languages,
        None,
    );
    let Ok(Built::Ready(command)) = runner.build(&command.unwrap()) else {
        panic!("a command needs no build");
    };
    assert!(bench.start(&command).is_none());
}
