"""Stores that are tied together, under sources and ratios that jump. A first reading can skip this folder.

A jump is the limit of ever steeper smooth steps, and the stores exchange an impulse during it. `impulses`
looks for what that conserves. If formulas then give the states, the conserved quantities are integrated in
their place. If not, `events` resets the states at each jump: by solving for them (`roots`), or by following
the step where too little is conserved (`ramp`). `start` treats t = 0 as one more jump, and `order` refuses
two jumps whose outcome depends on which comes first.
"""
