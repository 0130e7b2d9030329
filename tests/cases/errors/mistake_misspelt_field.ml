type person = { name : string; age : int }

let greet (p : person) = p.nmae (* error: unbound *)
