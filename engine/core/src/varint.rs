//! Numbers in as few bytes as they need (LEB128), for replays.

pub fn write(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub fn read(bytes: &mut &[u8]) -> Option<u32> {
    let length = bytes.iter().take(5).position(|&byte| byte < 0x80)? + 1;
    let digits = bytes.split_off(..length)?;
    digits.iter().rev().fold(0u64, |number, &byte| number << 7 | u64::from(byte & 0x7f)).try_into().ok()
}
