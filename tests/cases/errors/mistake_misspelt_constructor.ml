type colour = Red | Green

let name = function
  | Red -> "red"
  | Gren -> "green" (* error: unbound *)
