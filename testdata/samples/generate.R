# Saves clean.csv again in R's ways. Run in this folder: Rscript generate.R
d <- read.csv("clean.csv")
m <- unname(as.matrix(d))
named <- d
rownames(named) <- paste("draw", c(3, 9, 4, 1, 8, 2))

write.csv(d, "r-csv.csv")
write.csv(m, "r-csv-matrix.csv", row.names = FALSE)
write.csv(named, "r-csv-named-rows.csv", quote = FALSE)
write.csv2(d, "r-csv2.csv")
write.table(d, "r-table.txt")
write.table(d, "r-table-unquoted.txt", quote = FALSE)
write.table(d, "r-table-no-header.txt", col.names = FALSE)
write.table(d, "r-table-decimal-comma.txt", dec = ",")
write.table(named, "r-table-tabs.tsv", sep = "\t")
