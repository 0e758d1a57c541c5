//! Reads what a class file refers to and which methods it has (JVM specification, chapter 4).

const PUBLIC: usize = 0x0001;
const STATIC: usize = 0x0008;
const PRIVATE: usize = 0x0002;

/// From this version of the format, which is Java 25's, `main` needs no `static` and no parameter.
const RELAXED_MAIN: usize = 69;

/// A field or a method that a class uses.
#[derive(Debug)]
pub struct Member {
    /// The class that it is asked of, with slashes.
    pub owner: String,
    /// Its name.
    pub name: String,
    /// Its type, such as `(I)V`.
    pub descriptor: String,
}

/// What matters of one class file.
#[derive(Debug, Default)]
pub struct Class {
    /// Every class that it names, with slashes. An array is given as its element.
    pub classes: Vec<String>,
    /// Every field and method that it uses.
    pub members: Vec<Member>,
    /// The names of its own methods.
    pub methods: Vec<String>,
    /// Whether it is declared public.
    pub is_public: bool,
    /// Whether `java` could start it.
    pub has_main: bool,
}

#[derive(Clone)]
enum Constant {
    Text(String),
    Class(usize),
    Member(usize, usize),
    NameAndType(usize, usize),
    Other,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, size: usize) -> Option<usize> {
        Some(self.take(size)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    /// Bytes that follow their own length, in units of `unit`.
    fn counted(&mut self, size: usize, unit: usize) -> Option<&'a [u8]> {
        let count = self.number(size)?;
        self.take(count * unit)
    }

    fn pool(&mut self) -> Option<Vec<Constant>> {
        let (count, mut pool) = (self.number(2)?, vec![Constant::Other]);
        while pool.len() < count {
            let constant = match self.number(1)? {
                1 => Constant::Text(String::from_utf8_lossy(self.counted(2, 1)?).into()),
                7 => Constant::Class(self.number(2)?),
                9..=11 => Constant::Member(self.number(2)?, self.number(2)?),
                12 => Constant::NameAndType(self.number(2)?, self.number(2)?),
                8 | 16 | 19 | 20 => self.take(2).map(|_| Constant::Other)?,
                15 => self.take(3).map(|_| Constant::Other)?,
                3 | 4 | 17 | 18 => self.take(4).map(|_| Constant::Other)?,
                5 | 6 => {
                    // A long or a double takes two places.
                    pool.push(Constant::Other);
                    self.take(8).map(|_| Constant::Other)?
                }
                _ => return None,
            };
            pool.push(constant);
        }
        Some(pool)
    }

    /// The flags, name and descriptor of each field, or of each method.
    fn declarations(&mut self) -> Option<Vec<[usize; 3]>> {
        let read = |bytes: &mut Self| {
            let declaration = [bytes.number(2)?, bytes.number(2)?, bytes.number(2)?];
            for _ in 0..bytes.number(2)? {
                bytes.take(2)?;
                bytes.counted(4, 1)?;
            }
            Some(declaration)
        };
        (0..self.number(2)?).map(|_| read(self)).collect()
    }
}

impl Class {
    /// None if the bytes are not a class file.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut bytes = Bytes(bytes.get(6..)?);
        let version = bytes.number(2)?;
        let pool = bytes.pool()?;
        let text = |index: usize| match pool.get(index)? {
            Constant::Text(text) => Some(text.as_str()),
            _ => None,
        };
        let mut class = Self::default();
        for constant in &pool {
            match *constant {
                Constant::Class(name) => class.classes.extend(element(text(name)?)),
                Constant::Member(owner, what) => {
                    let (Constant::Class(owner), Constant::NameAndType(name, descriptor)) =
                        (pool.get(owner)?, pool.get(what)?)
                    else {
                        return None;
                    };
                    let [owner, name, descriptor] =
                        [text(*owner)?, text(*name)?, text(*descriptor)?].map(String::from);
                    class.members.push(Member { owner, name, descriptor });
                }
                _ => {}
            }
        }
        class.is_public = bytes.number(2)? & PUBLIC != 0;
        // Its name and superclass, and then its interfaces and fields.
        bytes.take(4)?;
        bytes.counted(2, 2)?;
        bytes.declarations()?;
        for [flags, name, descriptor] in bytes.declarations()? {
            let relaxed = version >= RELAXED_MAIN && flags & PRIVATE == 0;
            class.has_main |= match (text(name)?, text(descriptor)?) {
                ("main", "([Ljava/lang/String;)V") => relaxed || flags & STATIC != 0,
                ("main", "()V") => relaxed,
                _ => false,
            };
            class.methods.push(text(name)?.into());
        }
        Some(class)
    }
}

/// The class that a name stands for, unless it is an array of a primitive type.
fn element(name: &str) -> Option<String> {
    match name.strip_prefix('[') {
        Some(rest) => Some(rest.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';')?.into()),
        None => Some(name.into()),
    }
}
