//! One kind of line end for a batch file, whether it was saved with LF, CRLF or CR.

use std::io::{self, Read};
use std::mem;

/// A reader whose lines all end in LF.
pub struct LineFeeds<R> {
    file: R,
    after_return: bool,
}

impl<R> LineFeeds<R> {
    pub fn new(file: R) -> Self {
        Self { file, after_return: false }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.file.read(buffer)?;
            let is_plain = !self.after_return && memchr::memchr(b'\r', &buffer[..length]).is_none();
            if is_plain || length == 0 {
                return Ok(length);
            }
            let mut kept = 0;
            for at in 0..length {
                let byte = buffer[at];
                let after_return = mem::replace(&mut self.after_return, byte == b'\r');
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(after_return && byte == b'\n'));
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
