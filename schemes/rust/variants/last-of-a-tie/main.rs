mod text;

fn main() {
    for line in std::io::stdin().lines() {
        for (letter, count) in text::encode(&line.unwrap()) {
            print!("{letter}{count}");
        }
        println!();
    }
}
