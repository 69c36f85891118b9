// Ordinary HTTP guards. They know nothing of tools, and protect them all the same.
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { AuthService, type User, type UserRequest } from './auth.service.js';

export const Public = Reflector.createDecorator<true>();
export const Roles = Reflector.createDecorator<User['role'][]>();

@Injectable()
export class AuthGuard implements CanActivate {
  constructor(
    private readonly auth: AuthService,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<true | undefined>(Public, context.getHandler())) return true;
    const request = context.switchToHttp().getRequest<UserRequest>();
    request.user = await this.auth.identify(request.headers.authorization?.replace(/^Bearer /, '') ?? '');
    return true;
  }
}

@Injectable()
export class RolesGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const targets = [context.getHandler(), context.getClass()];
    const roles = this.reflector.getAllAndOverride<User['role'][] | undefined>(Roles, targets);
    return roles?.includes(context.switchToHttp().getRequest<UserRequest>().user.role) ?? true;
  }
}
