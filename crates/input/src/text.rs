//! A file's bytes as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::Error;

/// Reads a text file of at most `limit` bytes, in whichever encoding it was saved.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let unreadable = |cause| Error::in_file(path, format!("cannot be read: {cause}"));
    let too_large = || Error::in_file(path, format!("is over the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit {
        return Err(too_large());
    }
    Ok(decode(bytes))
}

/// Bytes as text, in whichever encoding they are.
pub fn decode(mut bytes: Vec<u8>) -> String {
    // The detector reads a few megabytes a second, so it sees only where ASCII first ends.
    let seen = bytes.len().min(Encoding::ascii_valid_up_to(&bytes) + (64 << 10));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..seen], seen == bytes.len());
    match detector.guess(None, Utf8Detection::Allow).decode(&bytes).0 {
        Cow::Owned(text) => text,
        // A long log that is UTF-8 already is not held twice. Only its byte order mark goes.
        Cow::Borrowed(text) => {
            bytes.drain(..bytes.len() - text.len());
            String::from_utf8(bytes).expect("the decoder has checked it")
        }
    }
}
