let greet name =
  "Hello, " + name (* error: type *)
