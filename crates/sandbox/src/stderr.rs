//! Captures a program's standard error. If that is very long, only its start and end are kept.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;

use rustix::process::{Resource, getrlimit};

const KEPT_FROM_START: usize = 8 << 20;
const KEPT_FROM_END: usize = 16 << 10;
const LONGEST_NOTE: usize = 64;

pub struct StderrCapture {
    create_file: fn() -> io::Result<File>,
    /// This is created when the first byte arrives. A file keeps the warden's own memory small.
    file: Option<File>,
    pub received: usize,
    /// How much of the start the file may hold.
    kept: usize,
    end: VecDeque<u8>,
}

impl StderrCapture {
    pub fn new(create_file: fn() -> io::Result<File>) -> Self {
        Self {
            create_file,
            file: None,
            received: 0,
            kept: 0,
            end: VecDeque::new(),
        }
    }

    /// Reads once from a non-blocking pipe, and returns the number of bytes read.
    pub fn read_from(&mut self, pipe: BorrowedFd) -> usize {
        let mut buffer = [MaybeUninit::uninit(); 64 << 10];
        let Ok((bytes, _)) = rustix::io::read(pipe, &mut buffer) else {
            return 0;
        };
        if self.received == 0 {
            self.file = (self.create_file)().ok();
            // Writing past the machine's limit on the size of files would end the warden.
            let most = getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX) as usize;
            self.file.take_if(|_| most < KEPT_FROM_END + LONGEST_NOTE);
            self.kept = KEPT_FROM_START.min(most.saturating_sub(KEPT_FROM_END + LONGEST_NOTE));
        }
        let room = self.kept.saturating_sub(self.received);
        let (start, rest) = bytes.split_at(room.min(bytes.len()));
        if let Some(file) = &mut self.file {
            let _ = file.write_all(start);
        }
        self.end.extend(rest);
        self.end
            .drain(..self.end.len().saturating_sub(KEPT_FROM_END));
        self.received += bytes.len();
        bytes.len()
    }

    pub fn into_file(mut self) -> Option<File> {
        let mut file = self.file?;
        let left_out = self.received.saturating_sub(self.kept + KEPT_FROM_END);
        if left_out > 0 {
            let _ = write!(file, "\n[{left_out} bytes left out]\n");
        }
        let _ = file.write_all(self.end.make_contiguous());
        Some(file)
    }
}
