//! `results.sqlite`, which stores each result as soon as it is known so that no work is done twice.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tumble_base::error::{Context, Error, Result};
use tumble_base::mutex::lock;
use tumble_base::text::escape_path;
use tumble_engine::results::TestResult;
use tumble_engine::verdict::Verdict;

use super::changes::Grade;
use super::revision::{Outdated, REVISION};
use super::schema::{self, APPLICATION, VERSION};

pub(crate) const DATABASE_FILE: &str = "results.sqlite";
const LOCK_FILE: &str = ".lock";
/// The reports are made from these records, which may be too large to keep in memory. The table is
/// temporary, so later gradings never see it.
const RECORDS: &str = "CREATE TEMP TABLE records (
    problem TEXT, program_key TEXT, record TEXT NOT NULL, PRIMARY KEY (problem, program_key))";

const REVISIONS: &str = "SELECT revision FROM runs UNION ALL SELECT revision FROM findings";

/// Identifies a finding: a stored fact about a program other than a test's result.
#[derive(Clone, Copy)]
pub(crate) enum FindingKey<'a> {
    CompileError,
    CompileWarnings,
    /// The string is the test's key.
    Failure(&'a str),
    /// In this variant and the next, the string is [`super::planning::GradedProblem::key`].
    Counterexample(&'a str),
    Complete(&'a str),
}

pub struct ResultsDb {
    connection: Mutex<Connection>,
    name: String,
    /// After the first database error, every call returns it, so that no result seems stored when
    /// it is not.
    failure: OnceLock<Error>,
    _lock: File,
}

impl FindingKey<'_> {
    fn name(self) -> String {
        match self {
            Self::CompileError => "compile error".into(),
            Self::CompileWarnings => "compile warnings".into(),
            // Those without the number have no wording for students, and are made again.
            Self::Failure(key) => format!("failure 2 {key}"),
            Self::Counterexample(key) => format!("counterexample 2 {key}"),
            Self::Complete(key) => format!("complete {key}"),
        }
    }
}

impl ResultsDb {
    /// Creates the folder if necessary, and locks other gradings out of it until this is dropped.
    pub fn open(folder: &Path) -> Result<Self> {
        let (place, path) = (escape_path(folder), folder.join(DATABASE_FILE));
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK_FILE)));
        let lock = lock.or_usage(|| format!("cannot write in the output folder {place}"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Usage(format!(
                "another grading is writing {place}; wait for it to end, or give another --out"
            )));
        }
        let name = escape_path(&path);
        // The leading `./` stops SQLite from reading the name as a URI.
        let connection = Connection::open(Path::new(".").join(path));
        let database = Self {
            connection: connection.map_err(|cause| explain(&name, cause))?.into(),
            name,
            failure: OnceLock::new(),
            _lock: lock,
        };
        database.prepare()?;
        Ok(database)
    }

    fn prepare(&self) -> Result<()> {
        let number =
            |query: &str| self.with(|db| db.query_row(query, [], |row| row.get::<_, i64>(0)));
        let is_new = number("SELECT count(*) FROM sqlite_master")? == 0;
        let (name, version) = (&self.name, number("PRAGMA user_version")?);
        if !is_new && number("PRAGMA application_id")? != APPLICATION {
            return Err(Error::Usage(format!(
                "{name} is another program's database; move it away, or give another --out"
            )));
        }
        if !is_new && !(1..=VERSION).contains(&version) {
            return Err(Error::Usage(format!(
                "{name} has schema version {version}, and this judge knows {VERSION}; upgrade the \
                 judge, or give another --out"
            )));
        }
        self.with(|db| {
            // With these settings, a commit survives a crash of the judge without waiting for the
            // disk.
            db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
            schema::migrate(db, if is_new { 0 } else { version })?;
            db.execute_batch(RECORDS)
        })?;
        let latest = number(&format!(
            "SELECT coalesce(max(revision), 0) FROM ({REVISIONS})"
        ))?;
        match latest > REVISION.into() {
            true => Err(Error::Usage(format!(
                "{name} has results of judging revision {latest}, and this judge knows {REVISION}; \
                 upgrade the judge, or give another --out"
            ))),
            false => Ok(()),
        }
    }

    /// Counts the results of earlier revisions. They are deleted only when a grading finishes, so a
    /// resumed grading still reports them.
    pub(crate) fn outdated(&self) -> Result<Option<Outdated>> {
        let query = format!(
            "SELECT min(revision), (SELECT count(*) FROM runs WHERE revision < ?1)
             FROM ({REVISIONS}) WHERE revision < ?1"
        );
        let (revision, count): (Option<u32>, i64) =
            self.with(|db| db.query_row(&query, [REVISION], |row| row.try_into()))?;
        Ok(revision.map(|revision| Outdated {
            revision,
            test_results: count as u64,
        }))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = lock(&self.connection);
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let remembered = |cause| {
            self.failure
                .get_or_init(|| explain(&self.name, cause))
                .clone()
        };
        work(&mut connection).map_err(remembered)
    }

    /// Deletes the current revision's results, unless an interrupted `--rejudge` is being resumed.
    pub(crate) fn begin_rejudging(&self) -> Result<()> {
        self.with(|db| {
            let all = db.transaction()?;
            if all.execute("INSERT OR IGNORE INTO flags VALUES ('rejudging')", [])? == 1 {
                all.execute("DELETE FROM runs WHERE revision = ?", [REVISION])?;
                all.execute("DELETE FROM findings WHERE revision = ?", [REVISION])?;
            }
            all.commit()
        })
    }

    pub(crate) fn store_sources(&self, key: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        self.with(|db| {
            let all = db.transaction()?;
            for (name, text) in files {
                all.prepare_cached("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)")?
                    .execute(params![key, name, text])?;
            }
            all.commit()
        })
    }

    pub(crate) fn sources(&self, key: &str) -> Result<Vec<(String, Vec<u8>)>> {
        self.with(|db| {
            db.prepare_cached("SELECT name, text FROM sources WHERE text_key = ? ORDER BY name")?
                .query_map([key], |row| row.try_into())?
                .collect()
        })
    }

    /// Returns the program's stored results by test key.
    pub(crate) fn runs(&self, program: &str) -> Result<HashMap<String, TestResult>> {
        let rows: Vec<(String, String)> = self.with(|db| {
            db.prepare_cached(
                "SELECT test_key, result FROM runs WHERE program_key = ? AND revision = ?",
            )?
            .query_map(params![program, REVISION], |row| row.try_into())?
            .collect()
        })?;
        // A result that cannot be parsed is dropped, so its test runs again.
        let parse = |(test, text): (_, String)| Some((test, serde_json::from_str(&text).ok()?));
        Ok(rows.into_iter().filter_map(parse).collect())
    }

    pub(crate) fn store_run(&self, program: &str, test: &str, result: &TestResult) -> Result<()> {
        let text = serde_json::to_string(result).or_judge(|| "cannot write a result")?;
        self.with(|db| {
            db.prepare_cached("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)")?
                .execute(params![
                    program,
                    test,
                    result.verdict.code(),
                    text,
                    REVISION
                ])
                .map(drop)
        })
    }

    pub(crate) fn finding<T: DeserializeOwned>(
        &self,
        program: &str,
        topic: FindingKey,
    ) -> Result<Option<T>> {
        const FIND: &str =
            "SELECT finding FROM findings WHERE program_key = ? AND topic = ? AND revision = ?";
        let text: Option<String> = self.with(|db| {
            db.prepare_cached(FIND)?
                .query_row(params![program, topic.name(), REVISION], |row| row.get(0))
                .optional()
        })?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    pub(crate) fn store_finding(
        &self,
        program: &str,
        topic: FindingKey,
        finding: &impl Serialize,
    ) -> Result<()> {
        const KEEP: &str = "INSERT INTO findings VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET finding = ?3, revision = ?4 WHERE finding != ?3 OR revision != ?4";
        let text = serde_json::to_string(finding).or_judge(|| "cannot write a result")?;
        self.with(|db| {
            db.prepare_cached(KEEP)?
                .execute(params![program, topic.name(), text, REVISION])
                .map(drop)
        })
    }

    pub(crate) fn store_record(
        &self,
        problem: &str,
        program: &str,
        record: &impl Serialize,
    ) -> Result<()> {
        let text = serde_json::to_string(record).or_judge(|| "cannot write a result")?;
        self.with(|db| {
            db.prepare_cached("INSERT OR REPLACE INTO records VALUES (?, ?, ?)")?
                .execute([problem, program, &text])
                .map(drop)
        })
    }

    /// Returns the record as JSON.
    pub(crate) fn record(&self, problem: &str, program: &str) -> Result<String> {
        self.with(|db| {
            db.prepare_cached("SELECT record FROM records WHERE problem = ? AND program_key = ?")?
                .query_row([problem, program], |row| row.get(0))
        })
    }

    /// Returns the grades of the last grading that finished.
    pub(crate) fn grades(&self) -> Result<Vec<Grade>> {
        let grade = |row: &rusqlite::Row| {
            let (contestant_id, contestant, problem, code, score): (_, _, _, String, _) =
                row.try_into()?;
            Ok(Grade {
                contestant_id,
                contestant,
                problem,
                verdict: Verdict::from_code(&code).unwrap_or(Verdict::JudgeError),
                score,
            })
        };
        self.with(|db| {
            db.prepare("SELECT * FROM grades")?
                .query_map([], grade)?
                .collect()
        })
    }

    pub(crate) fn conclude(&self, grades: &[Grade]) -> Result<()> {
        self.with(|db| {
            let all = db.transaction()?;
            all.execute_batch("DELETE FROM grades; DELETE FROM flags WHERE name = 'rejudging'")?;
            all.execute("DELETE FROM runs WHERE revision < ?", [REVISION])?;
            all.execute("DELETE FROM findings WHERE revision < ?", [REVISION])?;
            for one in grades {
                let (id, code) = (&one.contestant_id, one.verdict.code());
                all.prepare_cached("INSERT INTO grades VALUES (?, ?, ?, ?, ?)")?
                    .execute(params![id, one.contestant, one.problem, code, one.score])?;
            }
            all.commit()?;
            // Leaving WAL mode makes the database a single file that opens even in a read-only
            // folder. Another reader may block the switch, which does no harm.
            db.busy_timeout(Duration::ZERO)?;
            let _ = db.execute_batch("PRAGMA journal_mode = DELETE");
            Ok(())
        })
    }
}

fn explain(name: &str, cause: rusqlite::Error) -> Error {
    const CARRY_ON: &str = "the same command then carries on";
    match cause.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Error::Usage(format!(
            "{name} is damaged, or not a database; delete it to grade afresh, or give another --out"
        )),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Error::Judge(format!(
            "another program has locked {name}; close that, and {CARRY_ON}"
        )),
        _ => Error::Judge(format!(
            "cannot write {name}: {cause}; see that its disk and the temporary folder have room and the file may be written, and {CARRY_ON}"
        )),
    }
}
