// A repository's star count from GitHub. GITHUB_TOKEN is optional, and raises the rate limit.
//
//   npx tsx examples/apis/stars.ts nodejs/node
import { ToolContext, extractTools, tool } from 'toolwright';
import { ApiTools } from 'toolwright/toolsets/http';

export class GitHubTools extends ApiTools {
  constructor() {
    super({
      baseUrl: process.env.GITHUB_API_URL ?? 'https://api.github.com',
      key: { env: 'GITHUB_TOKEN', optional: true },
    });
  }

  /**
   * @param owner The user or organisation: "nodejs" in nodejs/node.
   * @param repo The repository's own name: "node" in nodejs/node.
   */
  @tool("Count a GitHub repository's stars.", { name: 'count_stars', readOnly: true })
  async countStars(owner: string, repo: string, { signal }: ToolContext) {
    const found = await this.request<{ full_name: string; stargazers_count: number }>('/repos/{owner}/{repo}', {
      params: { owner, repo },
      signal,
    });
    return { repository: found.full_name, stars: found.stargazers_count };
  }
}

// An agent given these tools makes the same call.
const [owner, repo] = (process.argv[2] ?? 'nodejs/node').split('/');
const result = await extractTools(new GitHubTools()).call('count_stars', { owner, repo });
console.log(result.text);
process.exitCode = result.ok ? 0 : 1;
