//! Picks the pairs and groups that are worth a teacher's look.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::Comparison;

/// Pairs that share less are not reported.
const LEAST_SHARE: f64 = 0.5;
/// Programs that share this much are joined into one group.
const GROUP_SHARE: f64 = 0.7;
/// With fewer fingerprints than this, next to nothing was added to the starter code.
const EMPTY: usize = 4;

pub struct Group {
    /// These are indices of programs, in rising order.
    pub programs: Vec<usize>,
    /// Each program shares at least this much with some other one.
    pub share: f64,
}

#[derive(Default)]
pub struct Findings {
    /// The most alike come first.
    pub groups: Vec<Group>,
    /// Most of the class wrote the same short program, which says nothing. This is how many did.
    pub usual: Option<usize>,
}

impl Comparison<'_> {
    pub fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        // Each version points to another in its group, or to itself.
        let mut leaders = Vec::from_iter(0..self.versions.len());
        let within = |(at, programs): (usize, &Vec<usize>)| match programs.len() {
            1 => 1.0,
            _ => self.share_within(at),
        };
        let mut shares = Vec::from_iter(self.versions.iter().enumerate().map(within));
        let mut joined = HashSet::default();
        for pair in self
            .pairs
            .iter()
            .take_while(|pair| pair.share >= LEAST_SHARE)
        {
            let [a, b] = pair.versions.map(|version| leader(&mut leaders, version));
            if a != b && pair.share >= GROUP_SHARE {
                (leaders[b], shares[a]) = (a, pair.share.min(shares[a]).min(shares[b]));
            } else if a != b && joined.insert((a.min(b), a.max(b))) {
                findings.groups.push(Group {
                    programs: pair
                        .versions
                        .map(|version| self.versions[version][0])
                        .into(),
                    share: pair.share,
                });
            }
        }
        let mut members = BTreeMap::<usize, Vec<usize>>::new();
        for (at, version) in self.versions.iter().enumerate() {
            members
                .entry(leader(&mut leaders, at))
                .or_default()
                .extend(version);
        }
        for (leader, mut programs) in members.into_iter().filter(|group| group.1.len() > 1) {
            programs.sort_unstable();
            let hashes = self.programs[programs[0]].hashes();
            let own = hashes.filter(|hash| !self.starter.contains(hash)).count();
            let share = shares[leader];
            if share >= GROUP_SHARE {
                findings.groups.push(Group { programs, share });
            } else if programs.len() * 2 > self.programs.len() && programs.len() > 2 {
                findings.usual = Some(programs.len()).filter(|_| own >= EMPTY);
            } else if own >= EMPTY {
                let same = self.with_the_same_text(programs.clone());
                let is_all = same
                    .first()
                    .is_some_and(|group| group.programs.len() == programs.len());
                findings.groups.extend(same);
                findings
                    .groups
                    .extend((!is_all && share >= LEAST_SHARE).then_some(Group { programs, share }));
            }
        }
        let order = |group: &Group| (std::cmp::Reverse(group.programs.len()), group.programs[0]);
        (findings.groups).sort_by(|a, b| b.share.total_cmp(&a.share).then(order(a).cmp(&order(b))));
        findings
    }

    fn with_the_same_text(&self, mut programs: Vec<usize>) -> Vec<Group> {
        let text = |program: &usize| self.programs[*program].text;
        programs.sort_by_key(text);
        let same = programs
            .chunk_by(|a, b| text(a) == text(b))
            .filter(|same| same.len() > 1);
        Vec::from_iter(same.map(|same| Group {
            programs: same.into(),
            share: 1.0,
        }))
    }
}

fn leader(leaders: &mut [usize], mut version: usize) -> usize {
    while leaders[version] != version {
        leaders[version] = leaders[leaders[version]];
        version = leaders[version];
    }
    version
}
