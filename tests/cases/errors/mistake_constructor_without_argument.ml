let show = function Some n -> n | None -> 0
let n = show Some 1 (* error: type *)
