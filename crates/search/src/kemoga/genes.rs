//! Chromosomes: a gene of a few bits for each variable, crossed and mutated as one string.

use rand::{Rng, RngExt};

use super::settings::{Coding, Crossover, Plan};

/// A gene for each variable. The string runs through each gene from its highest bit to its lowest.
pub type Chromosome = Vec<u32>;

/// How chromosomes are read and bred.
pub struct Genetics<'a> {
    plan: &'a Plan,
    /// How many genes a chromosome has.
    genes: usize,
    /// A gene with every bit set.
    full: u32,
}

impl<'a> Genetics<'a> {
    pub fn new(plan: &'a Plan, genes: usize) -> Self {
        Self { plan, genes, full: u32::MAX >> (32 - plan.bits) }
    }

    /// A random chromosome.
    pub fn draw(&self, random: &mut impl Rng) -> Chromosome {
        (0..self.genes).map(|_| random.next_u32() & self.full).collect()
    }

    /// The chromosome nearest to a point of the unit box.
    pub fn encode(&self, point: &[f64]) -> Chromosome {
        let levels = point.iter().map(|share| (share * f64::from(self.full)).round() as u32);
        let gene = |level| match self.plan.coding {
            Coding::Binary => level,
            Coding::Gray => level ^ (level >> 1),
        };
        levels.map(gene).collect()
    }

    /// A chromosome's point in the unit box. Both bounds can be reached.
    pub fn decode(&self, chromosome: &[u32]) -> Vec<f64> {
        let level = |gene: u32| match self.plan.coding {
            Coding::Binary => gene,
            // Each bit of the level is the XOR of the gene's bits from the highest down to it.
            Coding::Gray => [1, 2, 4, 8, 16].iter().fold(gene, |sum, shift| sum ^ (sum >> shift)),
        };
        chromosome.iter().map(|&gene| f64::from(level(gene)) / f64::from(self.full)).collect()
    }

    /// Turns two parents into two children.
    pub fn breed(&self, mut pair: [Chromosome; 2], random: &mut impl Rng) -> [Chromosome; 2] {
        if random.random_bool(self.plan.crossover_probability) {
            self.cross(&mut pair, random);
        }
        pair.iter_mut().for_each(|child| self.mutate(child, random));
        pair
    }

    fn cross(&self, [first, second]: &mut [Chromosome; 2], random: &mut impl Rng) {
        let bits = self.plan.bits;
        let cut = random.random_range(1..self.genes * bits);
        for (gene, (first, second)) in first.iter_mut().zip(second).enumerate() {
            // A mask of the bits of this gene that the two exchange.
            let swapped = match self.plan.crossover {
                Crossover::SinglePoint => {
                    self.full.unbounded_shr(cut.saturating_sub(gene * bits) as u32)
                }
                Crossover::Uniform => self.full * u32::from(random.random::<bool>()),
            };
            let difference = (*first ^ *second) & swapped;
            *first ^= difference;
            *second ^= difference;
        }
    }

    /// The gaps between flips are geometric, so there is one draw for each flip and not each bit.
    fn mutate(&self, chromosome: &mut [u32], random: &mut impl Rng) {
        let bits = self.plan.bits;
        let rate = -(-self.plan.mutation_probability).ln_1p();
        let mut bit = 0_usize;
        loop {
            bit = bit.saturating_add((random.sample::<f64, _>(rand_distr::Exp1) / rate) as usize);
            let Some(gene) = chromosome.get_mut(bit / bits) else { return };
            *gene ^= 1 << (bit % bits);
            bit += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use foundation::random::stream;

    #[test]
    fn both_codings_return_every_level_and_gray_neighbors_differ_in_one_bit() {
        for (coding, bits) in [(Coding::Binary, 8), (Coding::Gray, 8), (Coding::Gray, 32)] {
            let plan = Plan { coding, bits, ..Plan::PAPER };
            let genetics = Genetics::new(&plan, 256);
            let point: Vec<_> = (0..256).map(|level| f64::from(level) / 255.0).collect();
            let genes = genetics.encode(&point);
            assert_eq!(genetics.decode(&genes), point);
            let one_bit = genes.windows(2).all(|pair| (pair[0] ^ pair[1]).count_ones() == 1);
            assert_eq!(one_bit, (coding, bits) == (Coding::Gray, 8));
        }
    }

    #[test]
    fn a_single_point_falls_between_any_two_bits() {
        let plan = Plan { mutation_probability: 0.0, ..Plan::PAPER };
        let genetics = Genetics::new(&plan, 3);
        let random = &mut stream(0, 0);
        let mut tails: Vec<_> = (0..500)
            .map(|_| genetics.breed([vec![0; 3], vec![255; 3]], random))
            .map(|pair| pair.map(|child| child.iter().fold(0, |string, gene| string << 8 | gene)))
            .inspect(|[first, second]| assert_eq!(first ^ second, 0xff_ffff))
            .map(|[first, _]| first)
            .collect();
        tails.sort_unstable();
        tails.dedup();
        assert!(tails.into_iter().eq((1..24).map(|length| (1 << length) - 1)));
    }

    #[test]
    fn every_bit_flips_at_the_given_rate() {
        let plan = Plan { mutation_probability: 0.2, ..Plan::PAPER };
        let genetics = Genetics::new(&plan, 2);
        let random = &mut stream(0, 0);
        let children: Vec<_> =
            (0..5000).flat_map(|_| genetics.breed([vec![0; 2], vec![0; 2]], random)).collect();
        for bit in 0..16 {
            let flips: u32 = children.iter().map(|child| child[bit / 8] >> (bit % 8) & 1).sum();
            assert!((1850..2150).contains(&flips), "bit {bit}: {flips}");
        }
    }
}
