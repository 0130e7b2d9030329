let twice x = x + x +. 1. (* error: type *)
let cache = ref []
let remember x = cache := twice x :: !cache
