package sim

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (s *Sampler) Seed() uint64 { return s.schedule.Seed }

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (s *AtomSampler) Seed() uint64 { return s.schedule.Seed }

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (c *Coupled) Seed() uint64 { return c.schedule.Seed }
