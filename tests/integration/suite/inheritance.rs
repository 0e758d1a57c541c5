//! Inheritance on random hierarchies, against a model that looks only at a leaf's own ancestors.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::option::weighted;
use proptest::prelude::*;
use runtests::mark::{Exact, whole};
use runtests::options::{self, Form, OPTIONS, State};
use runtests::sexp::{self, Source};
use runtests::suite::Test;

use super::{CAT, plan, seeded};
use crate::support::dir;

#[derive(Clone, Debug)]
struct Written {
    value: Option<u32>,
    worth: Option<u32>,
    timeout: Option<u32>,
    variable: Option<(u8, u8)>,
    input: bool,
}

impl Written {
    fn options(&self) -> String {
        let numbers = [("value", self.value), ("worth", self.worth), ("timeout", self.timeout)];
        let numbers = numbers.into_iter().filter_map(|(name, number)| Some(format!("({name} {})", number?)));
        numbers.chain(self.variable.map(|(name, value)| format!("(env V{name} {value})"))).collect()
    }
}

fn hierarchies() -> impl Strategy<Value = BTreeMap<Vec<u8>, Written>> {
    let number = || weighted(0.4, 1..9_u32);
    let written = (number(), number(), number(), weighted(0.5, (0..3_u8, 0..9_u8)), any::<bool>()).prop_map(
        |(value, worth, timeout, variable, input)| Written { value, worth, timeout, variable, input },
    );
    prop::collection::btree_map(prop::collection::vec(8..11_u8, 1..4), written, 1..14)
}

fn id(path: &[u8]) -> String {
    path.iter().map(|step| format!("t{step}")).collect::<Vec<_>>().join("/")
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_leaf_depends_on_its_ancestors_alone(hierarchy in hierarchies()) {
        let suite = dir(&[CAT, ("in/input", "")]);
        for (path, written) in &hierarchy {
            suite.write(&format!("in/{}/options.ss", id(path)), written.options());
            if written.input {
                suite.write(&format!("in/{}/input", id(path)), "");
            }
        }
        let all = plan(suite.path());
        let leaves: Vec<_> = hierarchy.keys().filter(|path| !hierarchy.keys().any(|other| other != *path && other.starts_with(path))).collect();
        prop_assert_eq!(leaves.iter().map(|path| id(path)).collect::<Vec<_>>(), all.tests.iter().map(|test| test.info.id.clone()).collect::<Vec<_>>());

        for (leaf, test) in leaves.iter().zip(&all.tests) {
            let line = || hierarchy.iter().filter(|(path, _)| leaf.starts_with(path));
            let settings = &test.state.settings;
            prop_assert_eq!(settings.timeout, line().filter_map(|(_, it)| it.timeout).next_back().map_or(60.0, f64::from));
            prop_assert_eq!(&settings.value, &whole(line().filter_map(|(_, it)| it.value).next_back().unwrap_or(1)));
            let env = line().filter_map(|(_, it)| it.variable).map(|(name, value)| (format!("V{name}"), value.to_string()));
            prop_assert_eq!(&settings.env, &env.collect());
            let holder = line().rfind(|(_, it)| it.input).map(|(path, _)| id(path)).unwrap_or_default();
            prop_assert_eq!(test.cases[0].input.clone(), Some(suite.join("in").join(holder).join("input")));

            match line().find_map(|(path, it)| Some((id(path), it.worth?))) {
                None => prop_assert_eq!(&test.info.value, &settings.value),
                Some((outermost, worth)) => {
                    let within = |other: &&Test| other.info.is_within(&outermost);
                    prop_assert_eq!(all.tests.iter().filter(within).map(|it| &it.info.value).sum::<Exact>(), whole(worth));
                }
            }
            let alone = plan(&test.state.dir);
            prop_assert_eq!(alone.tests.iter().map(|it| &it.info).collect::<Vec<_>>(), vec![&test.info]);
        }
    }
}

#[test]
fn the_documented_defaults_are_the_real_ones() {
    for spec in OPTIONS {
        let Some(default) = spec.default.filter(|default| !default.is_empty()) else { continue };
        let source = Source { path: "options.ss".into(), text: format!("({} {default})", spec.name()) };
        let form = Form::new(&sexp::read(Arc::new(source)).unwrap()[0]).unwrap();
        let mut state = State::new(Arc::default());
        let before = format!("{:?}", state.settings);
        options::apply(&mut state, &form).unwrap();
        assert_eq!(format!("{:?}", state.settings), before, "{}", spec.usage);
    }
}
