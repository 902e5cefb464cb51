- [y, Off, ~, 010, 0x1F, 0b1, 1_000, -.5e3, .inf, 10.0.17763, !!int "3", !!str 3]
- {1: a, true: b, ~: c, "\e\0\u2028": 'd'}
- |
  text
- >-
  more
