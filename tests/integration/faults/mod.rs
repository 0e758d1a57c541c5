//! A bad day: what students do, files as people save them, and input past each limit.

mod handin;
mod limits;
mod saved;
mod students;
mod table;
