import { Injectable, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { Database } from '../database.js';
import { isPassword } from './passwords.js';

export interface User {
  name: string;
  role: 'customer' | 'admin';
}

export interface UserRequest {
  user: User;
  headers: { authorization?: string };
}

@Injectable()
export class AuthService {
  constructor(
    private readonly database: Database,
    private readonly jwt: JwtService,
  ) {}

  logIn(name: string, password: string): string {
    const [stored] = this.database.all<{ password: string }>('SELECT password FROM users WHERE name = ?', name);
    if (!stored || !isPassword(password, stored.password)) throw new UnauthorizedException('Wrong name or password.');
    return this.jwt.sign({ sub: name });
  }

  /** The user is read afresh, so a change of role takes effect at once. */
  async identify(token: string): Promise<User> {
    const claims = await this.jwt.verifyAsync<{ sub: string }>(token).catch(() => undefined);
    const user = claims && this.find(claims.sub);
    if (!user) throw new UnauthorizedException();
    return user;
  }

  private find(name: string): User | undefined {
    return this.database.all<User>('SELECT name, role FROM users WHERE name = ?', name)[0];
  }
}
