//! Ordinary uses of each language's standard library work in both tiers.

use crate::place::Place;

/// The program must print `ok`. It runs twice, since the second run gets a folder that was reset.
fn passes(file: &str, source: &str) {
    for place in ["namespaces", "landlock"].map(Place::in_tier) {
        match file {
            "a.c" => place.write_c(file, source),
            _ => place.write(file, source),
        };
        place.write_test("1", "", "ok").write_test("2", "", "ok");
        place.expect("AC", &format!("{file} --time-limit 20 -j1"));
    }
}

#[test]
#[ignore = "needs both sandbox tiers"]
fn c() {
    let source = r#"
        #include <errno.h>
        #include <semaphore.h>
        #include <sys/xattr.h>
        int main(void) {
            FILE *unnamed = tmpfile();
            assert(unnamed && fputs("x", unnamed) > 0 && !fseek(unnamed, 0, SEEK_SET) && getc(unnamed) == 'x');
            assert(sem_open("/s", O_CREAT | O_EXCL, 0600, 1) != SEM_FAILED && !sem_unlink("/s"));
            assert(!ftruncate(shm_open("/m", O_CREAT | O_EXCL | O_RDWR, 0600), 4096));
            struct stat s;
            int file = creat("f", 0600);
            assert(!truncate("f", 7) && !chmod("f", 0755) && !stat("f", &s) && s.st_size == 7 && (s.st_mode & 0777) == 0755);
            assert(!fchmod(file, 0640) && !futimens(file, (struct timespec[]){{5, 0}, {5, 0}}));
            assert(!stat("f", &s) && (s.st_mode & 0777) == 0640 && s.st_mtime == 5);
            assert(chmod("absent", 0600) && errno == ENOENT);
            assert(listxattr("f", 0, 0) < 0 && errno == ENOTSUP);
            assert(!mkfifo("pipe", 0600) && !posix_fallocate(open("g", O_CREAT | O_RDWR, 0600), 0, 9999));
            cpu_set_t cores;
            assert(!sched_getaffinity(0, sizeof cores, &cores) && !pthread_setaffinity_np(pthread_self(), sizeof cores, &cores));
            struct sched_param none = {0};
            assert(!pthread_setschedparam(pthread_self(), SCHED_OTHER, &none) && sched_setscheduler(0, SCHED_IDLE, &none));
            assert(!setpriority(PRIO_PROCESS, 0, 19) && !system("true"));
            puts("ok");
        }"#;
    passes("a.c", source);
}

#[test]
#[ignore = "needs both sandbox tiers and g++"]
fn cpp() {
    let source = r#"
        #include <cassert>
        #include <cstdio>
        #include <filesystem>
        using namespace std::filesystem;
        int main() {
            path folder = temp_directory_path() / "a/b";
            create_directories(folder);
            std::fclose(std::fopen((folder / "f").c_str(), "w"));
            resize_file(folder / "f", 9);
            permissions(folder / "f", perms::owner_all);
            copy("a", "c", copy_options::recursive);
            create_hard_link("c/b/f", "h");
            last_write_time("h", last_write_time("c") - std::chrono::hours(1));
            assert(file_size("h") == 9 && status("h").permissions() == perms::owner_all);
            assert(last_write_time("h") < last_write_time("a") && remove_all("a") == 3);
            std::puts("ok");
        }"#;
    passes("a.cpp", source);
}

#[test]
#[ignore = "needs both sandbox tiers and Python"]
fn python() {
    let source = r#"
import asyncio, multiprocessing, os, resource, shutil, sqlite3, subprocess, tempfile

with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as unnamed:
    open(folder + "/a", "w").write("echo 3")
    os.utime(folder + "/a", (5, 5))
    shutil.copy2(folder + "/a", "b")
    shutil.copytree(folder, "tree")
assert os.stat("b").st_mtime == 5
shutil.move("tree", "moved")
shutil.rmtree("moved")
os.chmod("b", 0o700)
assert subprocess.check_output("./b", shell=True) == b"3\n"
os.truncate("b", 0)
os.nice(1)
assert resource.prlimit(os.getpid(), resource.RLIMIT_NOFILE)[0] > 0
with sqlite3.connect("db") as db:
    db.executescript("pragma journal_mode=wal; create table t(x); insert into t values (1)")
forking = multiprocessing.get_context("fork")
with forking.Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2] and forking.Value("i", 7).value == 7
asyncio.run(asyncio.sleep(0))
print("ok")
"#;
    passes("a.py", source);
}

#[test]
#[ignore = "needs both sandbox tiers and Java"]
fn java() {
    let source = r#"
        import java.nio.file.*;
        class Main { public static void main(String[] a) throws Exception {
            Path file = Files.writeString(Files.createTempFile("a", "b"), "echo ok"), copy = Path.of("copy");
            Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            copy.toFile().setExecutable(true);
            new ProcessBuilder("sh", "-c", "./copy").start().getInputStream().transferTo(System.out);
        } }"#;
    passes("Main.java", source);
}

#[test]
#[ignore = "needs both sandbox tiers and Node.js"]
fn javascript() {
    let source = r#"
        const fs = require("fs"), file = fs.mkdtempSync(require("os").tmpdir() + "/a") + "/f";
        fs.writeFileSync(file, "echo ok", { mode: 0o700 });
        fs.copyFileSync(file, "copy");
        fs.utimesSync("copy", 5, 5);
        fs.promises.rm(file).then(() => process.stdout.write(require("child_process").execSync("./copy")));"#;
    passes("a.js", source);
}
