//! Sums the weights of the lists that each number is in, and hands the numbers out heaviest first.

use std::{cell::RefCell, cmp::Reverse};

/// So many are sorted at first. Few callers ask for more.
const FIRST_BATCH: usize = 64;

thread_local! {
    /// All zero between two searches, so that one costs what its lists hold, however large the spec is.
    static SUMS: RefCell<Vec<f32>> = RefCell::default();
}

/// The numbers are below `bound`, and the weights above 0. Of equals, the lower number comes first.
pub(super) fn heaviest_first(lists: &[(&[u32], f32)], bound: usize) -> impl Iterator<Item = (f32, usize)> + use<> {
    let mut keys = SUMS.with_borrow_mut(|sums| {
        sums.resize(sums.len().max(bound), 0.0);
        let (mut met, mut count) = (vec![0; lists.iter().map(|(list, _)| list.len()).sum()], 0);
        for (list, weight) in lists {
            for &number in *list {
                // Writing each time is quicker than asking whether to.
                met[count] = number;
                count += usize::from(sums[number as usize] == 0.0);
                sums[number as usize] += weight;
            }
        }
        // The bits of positive numbers have their order.
        let key =
            |&number: &u32| u64::from(std::mem::take(&mut sums[number as usize]).to_bits()) << 32 | u64::from(!number);
        met[..count].iter().map(key).map(Reverse).collect::<Vec<_>>()
    });
    let mut sorted = 0;
    (0..keys.len()).map(move |at| {
        if at == sorted {
            let (rest, batch) = (&mut keys[at..], FIRST_BATCH.max(at));
            let last = batch.min(rest.len()) - 1;
            rest.select_nth_unstable(last).0.sort_unstable();
            sorted += last + 1;
        }
        let Reverse(key) = keys[at];
        (f32::from_bits((key >> 32) as u32), !(key as u32) as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_batch_keeps_the_order_and_no_search_sees_the_last() {
        let multiples = |of: usize| (0..1000).step_by(of).collect::<Vec<u32>>();
        let lists = [(multiples(2), 0.5), (multiples(3), 2.0), (multiples(7), 1.5)];
        let sum = |number: u32| lists.iter().filter(|(list, _)| list.contains(&number)).map(|(_, it)| it).sum::<f32>();
        let mut expected: Vec<_> = (0..1000).map(|at| (sum(at), at as usize)).filter(|(sum, _)| *sum > 0.0).collect();
        expected.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lists = lists.each_ref().map(|(list, weight)| (&list[..], *weight));
        assert_eq!(heaviest_first(&lists, 1000).next(), Some((4.0, 0)));
        assert_eq!(Vec::from_iter(heaviest_first(&lists, 1000)), expected);
    }
}
