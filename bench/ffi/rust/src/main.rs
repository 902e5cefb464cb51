//! The Rust side of compare_languages.py.

use std::time::Instant;
use std::{env, fs, io, ptr};

use osfilter::{Context, Nodes, Options, Pod};

fn time(calls: u64, work: &mut dyn FnMut()) -> u128 {
    let start = Instant::now();
    for _ in 0..calls {
        // SAFETY: a read of a local. It hides the work from the optimiser, which would do it once.
        unsafe { (*ptr::read_volatile(&(work as *mut dyn FnMut())))() };
    }
    start.elapsed().as_nanos()
}

fn has_finding(json: &str) -> osfilter::Result<bool> {
    Ok(!Pod::parse(json, &Options::new())?.assess(&Context::new())?.findings.is_empty())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().collect();
    let pod = Pod::parse(&arguments[1], &Options::new())?;
    let nodes = Nodes::parse(fs::read(&arguments[2])?)?;
    let systems: Vec<String> = nodes.iter().map(|node| node.os.into()).collect();
    let mut verdicts = Vec::new();
    let mut fits = vec![false; nodes.len()];
    let pods = arguments.get(3).map(fs::read_to_string).transpose()?.unwrap_or_default();
    let pods: Vec<&str> = pods.lines().collect();

    for line in io::stdin().lines() {
        let line = line?;
        let (side, calls) = line.split_once(' ').ok_or("expected a side and a count")?;
        if side == "filter" {
            let ns = time(calls.parse()?, &mut || nodes.filter_into(&pod, &mut verdicts));
            println!("{ns} {}", verdicts.iter().filter(|verdict| verdict.fits()).count());
        } else if side == "assess" {
            let mut found: osfilter::Result<usize> = Ok(0);
            let ns = time(calls.parse()?, &mut || {
                found = pods.iter().map(|json| has_finding(json).map(usize::from)).sum();
            });
            println!("{ns} {}", found?);
        } else {
            let ns = time(calls.parse()?, &mut || {
                fits.iter_mut().zip(&systems).for_each(|(fit, system)| *fit = system == "windows");
            });
            println!("{ns} {}", fits.iter().filter(|&&fit| fit).count());
        }
    }
    Ok(())
}
