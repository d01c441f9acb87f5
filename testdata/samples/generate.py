"""Saves clean.csv again in the ways of NumPy and pandas. Run in this folder."""

import numpy as np
import pandas as pd

named = pd.read_csv("clean.csv", float_precision="round_trip")
a = np.ascontiguousarray(named.to_numpy())
plain = pd.DataFrame(a)

plain.to_csv("pandas.csv")
plain.to_csv("pandas-no-index.csv", index=False)
named.set_axis([7, 2, 9, 4, 0, 5]).to_csv("pandas-shuffled.csv")
named.rename_axis("id").to_csv("pandas-id.tsv", sep="\t")
pd.read_csv("pandas.csv", float_precision="round_trip").to_csv("pandas-twice.csv")
named.to_csv("pandas-utf16.tsv", sep="\t", encoding="utf-16", lineterminator="\r\n", index=False)

np.savetxt("numpy.txt", a)
np.savetxt("numpy-header.csv", a, delimiter=",", header="x,y,z", footer="end")
np.savetxt("numpy-aligned.txt", a, fmt="%26.20f", header="seed 1\nx y z")
np.save("numpy.npy", a)
np.save("numpy-float32.npy", a.astype("f4"))
np.save("numpy-fortran-big-endian.npy", np.asfortranarray(a.astype(">f8")))
with open("numpy-version3.npy", "wb") as f:
    np.lib.format.write_array(f, a, version=(3, 0))
