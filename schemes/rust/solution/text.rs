/// Each run of a character, with its length.
pub fn encode(text: &str) -> Vec<(char, usize)> {
    let mut runs: Vec<(char, usize)> = Vec::new();
    for letter in text.chars() {
        match runs.last_mut() {
            Some((last, count)) if *last == letter => *count += 1,
            _ => runs.push((letter, 1)),
        }
    }
    runs
}

/// The first of the longest words.
pub fn longest(words: &[String]) -> Option<&String> {
    words.iter().rev().max_by_key(|word| word.len())
}
