type t = F(G(A)).t
