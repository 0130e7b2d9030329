let is_any x = x :? 'a list (* error: dispatch-type *)
