//! A file's bytes as text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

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
