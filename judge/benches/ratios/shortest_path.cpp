// Prints the length of a shortest path from vertex 1 to vertex n, or -1, and the number of such paths.
#include <bits/stdc++.h>
using namespace std;

const long long INF = 4e18;
const int MOD = 1000000007;
const int MOST = 200005;
vector<pair<int, int>> edges[MOST];
long long dist[MOST], ways[MOST];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    for (int v = 1; v <= n; v++) dist[v] = INF;
    dist[1] = 0;
    ways[1] = 1;
    priority_queue<pair<long long, int>, vector<pair<long long, int>>, greater<>> queue;
    queue.push({0, 1});
    while (!queue.empty()) {
        auto [length, u] = queue.top();
        queue.pop();
        if (length > dist[u]) continue;
        for (auto [v, w] : edges[u]) {
            if (length + w < dist[v]) {
                dist[v] = length + w;
                ways[v] = ways[u];
                queue.push({dist[v], v});
            } else if (length + w == dist[v]) {
                ways[v] = (ways[v] + ways[u]) % MOD;
            }
        }
    }
    printf("%lld %lld\n", dist[n] == INF ? -1 : dist[n], ways[n]);
}
