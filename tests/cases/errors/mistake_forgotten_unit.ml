let next () = Random.int 6
let roll = 1 + next (* error: type *)
