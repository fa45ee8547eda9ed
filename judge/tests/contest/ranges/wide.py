import sys

n = int(sys.argv[1])
print(1)
print(n, 200000)
print(*[10**9] * n)
print(*[f"1 {n}"] * 200000, sep="\n")
