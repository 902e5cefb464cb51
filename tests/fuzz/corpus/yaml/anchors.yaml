a: &a {k: v, n: [1, 2]}
b: &b
  <<: *a
  k: w
c:
  <<: [*a, *b, {}]
&s key: *s
*s : [*b]
